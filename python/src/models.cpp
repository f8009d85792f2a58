#include "call.hpp"
#include "convert.hpp"

namespace fedq::python {

void bind_models(py::module_& module) {
  const py::class_<Model> model(module, "Model");
  module.def("load", [](const std::string& source) { return call("load", [&] { return Model(load_mdp(source)); }); });
}

}  // namespace fedq::python
