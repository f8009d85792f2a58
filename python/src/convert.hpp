#pragma once

#include <pybind11/stl.h>

#include <algorithm>
#include <memory>
#include <ranges>
#include <span>
#include <vector>

#include "fedq/mdp/file.hpp"
#include "module.hpp"

// All of this needs the GIL. Arrays pass through the buffer protocol and never through pybind11/numpy.h, so one build
// is right under NumPy 1 and 2.
namespace fedq::python {

/// What a fedq.Model holds, as its attribute `native`. Any function may take one as an argument.
struct Model {
  std::shared_ptr<const LoadedMdp> loaded;

  explicit Model(LoadedMdp from) : loaded(std::make_shared<const LoadedMdp>(std::move(from))) {}
  [[nodiscard]] const Mdp& mdp() const { return loaded->mdp; }
};

py::object to_int(const Integer& x);
py::object to_fraction(const Rational& x);

/// An int, a Fraction, or a NumPy integer. Anything else, a float above all, gives nothing.
std::optional<Rational> exact_rational(py::handle x);

/// Also text such as "1/3", a Decimal, and a Python or NumPy float. A float is the decimal that it prints as, just as
/// in a file or on the command line: 0.1 is 1/10 in any width. Refuses the rest, naming the argument `name`.
Rational to_rational(py::handle x, std::string_view name = {});

using Axes = std::vector<py::ssize_t>;

template <class T>
concept Plain = std::is_arithmetic_v<T>;

/// A new NumPy array of `size` entries, whose type is a code of the module struct, and where its data are. It is flat
/// if there are no axes.
std::pair<py::object, void*> new_array(const std::string& code, const Axes& axes, py::ssize_t size);

/// The memory of `x` as a contiguous array of that type. NumPy converts it if it has to.
py::buffer_info contiguous(py::handle x, const std::string& code);

/// A copy as a NumPy array. That of rationals holds Fractions.
template <std::ranges::sized_range Table>
  requires Plain<std::ranges::range_value_t<Table>>
py::object to_array(const Table& table, const Axes& axes = {}) {
  using T = std::ranges::range_value_t<Table>;
  auto [array, data] = new_array(py::format_descriptor<T>::format(), axes, std::ranges::ssize(table));
  std::ranges::copy(table, static_cast<T*>(data));
  return array;
}
py::object to_array(std::span<const Rational> table, const Axes& axes = {});

/// The entries of anything that NumPy takes for an array, last axis fastest.
template <Plain T>
std::vector<T> to_vector(py::handle x) {
  const py::buffer_info buffer = contiguous(x, py::format_descriptor<T>::format());
  const T* const first = static_cast<const T*>(buffer.ptr);
  return {first, first + buffer.size};
}

}  // namespace fedq::python

/// A Rational argument is read by to_rational, and a Rational result is a Fraction.
template <>
struct pybind11::detail::type_caster<fedq::Rational> {
  PYBIND11_TYPE_CASTER(fedq::Rational, const_name("fractions.Fraction"));

  bool load(handle source, bool convert) {
    if (convert) {
      value = fedq::python::to_rational(source);
      return true;
    }
    const auto exact = fedq::python::exact_rational(source);
    if (exact) value = *exact;
    return exact.has_value();
  }
  static handle cast(const fedq::Rational& x, return_value_policy /*policy*/, handle /*parent*/) {
    return fedq::python::to_fraction(x).release();
  }
};
