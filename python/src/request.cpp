#include "fedq/request/request.hpp"

#include "convert.hpp"
#include "own.hpp"

namespace fedq::python {
namespace {

using Words = std::vector<std::string>;

request::Request make_request(const std::map<std::string, std::string>& values, const Words& words, const Words& traces,
                              const Words& program, const Model* model, const py::object& learner,
                              const py::object& attack, const py::object& aggregator) {
  const auto name_of = [](const py::object& own) { return own.attr("name").cast<std::string>(); };
  request::Request made{.settings = {{values.begin(), values.end()}, traces, program}, .words = words};
  if (model != nullptr) made.model = *model->loaded;
  if (!learner.is_none()) {
    made.learner = {name_of(learner), [make = served_class(Held(learner), name_of(learner))](const std::string& label) {
                      return Algorithm(served_algorithm(label, make));
                    }};
  }
  if (!attack.is_none()) made.attack = own_attack(Held(attack), name_of(attack));
  if (!aggregator.is_none()) made.aggregator = own_aggregator(Held(aggregator), name_of(aggregator));
  return made;
}

}  // namespace

void bind_request(py::module_& module) {
  py::class_<request::Request>(module, "Request").def(py::init(&make_request));
  module.def("settings_of", [](const std::string& command) {
    py::dict is_flag;
    for (const request::Setting& each : request::settings_of(command))
      is_flag[py::cast(each.name)] = each.value.empty();
    return is_flag;
  });

  static PyObject* const learner_error = PyErr_NewExceptionWithDoc(
      "fedq.LearnerError", "A learner answered wrongly, or its program ended or hung.", PyExc_RuntimeError, nullptr);
  module.attr("LearnerError") = py::handle(learner_error);
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const io::ProgramFailure& failure) {
      PyErr_SetObject(learner_error, py::bytes(failure.what()).attr("decode")("utf-8", "replace").ptr());
    }
  });
}

}  // namespace fedq::python
