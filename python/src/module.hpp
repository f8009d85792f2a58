#pragma once

#include <pybind11/pybind11.h>

namespace fedq::python {

namespace py = pybind11;

// Each adds one file's part to `fedq._native`.
void bind_call(py::module_& module);
void bind_models(py::module_& module);

}  // namespace fedq::python
