#include "convert.hpp"

#include "fedq/core/error.hpp"
#include "fedq/number/text.hpp"

namespace fedq::python {

namespace {

py::object owned(PyObject* made) {
  if (made == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(made);
}

struct NumberTypes {
  py::object fraction = py::module_::import("fractions").attr("Fraction");
  py::object rational = py::module_::import("numbers").attr("Rational");
  py::object real = py::module_::import("numbers").attr("Real");
  py::object decimal = py::module_::import("decimal").attr("Decimal");
};

/// An import can give up the GIL, so it must not happen under the lock of a static's initialiser.
const NumberTypes& number_types() {
  static const NumberTypes* types = nullptr;
  if (types == nullptr) types = new NumberTypes;
  return *types;
}

// Long integers travel in hexadecimal, which takes linear time and has no limit on its digits.
Integer integer_of(py::handle x) {
  const py::object index = owned(PyNumber_Index(x.ptr()));
  int overflow = 0;
  const long small = PyLong_AsLongAndOverflow(index.ptr(), &overflow);
  if (overflow == 0) return small;
  Integer result;
  mpz_set_str(result.backend().data(), owned(PyNumber_ToBase(index.ptr(), 16)).cast<std::string>().c_str(), 0);
  return result;
}

py::object int_of(mpz_srcptr x) {
  if (mpz_fits_slong_p(x) != 0) return py::int_(mpz_get_si(x));
  std::string digits(mpz_sizeinbase(x, 16) + 2, '\0');
  return owned(PyLong_FromString(mpz_get_str(digits.data(), 16, x), nullptr, 16));
}

}  // namespace

py::object to_int(const Integer& x) { return int_of(x.backend().data()); }

py::object to_fraction(const Rational& x) {
  // Fraction's constructor would spend quadratic time on finding that this is in lowest terms.
  auto* const type = reinterpret_cast<PyTypeObject*>(number_types().fraction.ptr());
  py::object result = owned(type->tp_alloc(type, 0));
  result.attr("_numerator") = int_of(mpq_numref(x.backend().data()));
  result.attr("_denominator") = int_of(mpq_denref(x.backend().data()));
  return result;
}

std::optional<Rational> exact_rational(py::handle x) {
  if (py::isinstance<py::int_>(x)) return Rational(integer_of(x));
  if (py::isinstance<py::float_>(x) || !py::isinstance(x, number_types().rational)) return std::nullopt;
  return fraction(integer_of(x.attr("numerator")), integer_of(x.attr("denominator")));
}

Rational to_rational(py::handle x, std::string_view name) {
  if (auto exact = exact_rational(x)) return *std::move(exact);
  try {
    const NumberTypes& types = number_types();
    if (!py::isinstance<py::str>(x) && !py::isinstance(x, types.real) && !py::isinstance(x, types.decimal))
      refuse("expected a number, not {}", Py_TYPE(x.ptr())->tp_name);
    return parse_rational(py::str(x).cast<std::string>());
  } catch (const InputError& error) {
    if (name.empty()) throw;
    refuse("`{}`: {}", name, error.what());
  }
}

std::pair<py::object, void*> new_array(const std::string& code, const Axes& axes, py::ssize_t size) {
  const py::object flat = py::module_::import("numpy").attr("empty")(size, code);
  return {axes.empty() ? flat : flat.attr("reshape")(axes), py::buffer(flat).request(true).ptr};
}

py::buffer_info contiguous(py::handle x, const std::string& code) {
  return py::buffer(py::module_::import("numpy").attr("ascontiguousarray")(x, code)).request();
}

py::object to_array(std::span<const Rational> table, const Axes& axes) {
  auto [array, data] = new_array("O", axes, std::ssize(table));
  auto* entry = static_cast<PyObject**>(data);
  for (const Rational& x : table) {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    Py_XDECREF(std::exchange(*entry++, to_fraction(x).release().ptr()));
  }
  return array;
}

}  // namespace fedq::python
