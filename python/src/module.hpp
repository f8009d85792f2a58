#pragma once

#include <pybind11/pybind11.h>

namespace fedq::python {

namespace py = pybind11;

// Each adds one file's part to `fedq._native`.
void bind_call(py::module_& module);
void bind_check(py::module_& module);
void bind_claim(py::module_& module);
void bind_column(py::module_& module);
void bind_trial(py::module_& module);
void bind_models(py::module_& module);
void bind_sources(py::module_& module);
void bind_request(py::module_& module);
void bind_runs(py::module_& module);
void bind_verify(py::module_& module);

}  // namespace fedq::python
