#include "module.hpp"

#include "fedq/core/version.hpp"

PYBIND11_MODULE(_native, module) {
  using namespace fedq::python;
  module.doc() = "The C++ library. Use it through the package fedq.";
  module.attr("version") = fedq::version();
  bind_call(module);
  bind_models(module);
  bind_sources(module);
  bind_request(module);
  bind_runs(module);
  bind_verify(module);
  bind_column(module);
  bind_trial(module);
  bind_claim(module);
  bind_check(module);
}
