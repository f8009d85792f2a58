#pragma once

#include <functional>
#include <string_view>

#include "fedq/claims/run.hpp"

/// A path and its facts as named tables of numbers. Nothing else in the module reads a path.
namespace fedq::python {

/// `path` is null for a hypothesis.
struct Seen {
  claims::RunKind kind;
  const claims::CommonFacts* facts = nullptr;
  const claims::CommonPath* path = nullptr;
};

/// What was asked for does not exist on this case. The message says what it needs.
struct Lacking : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The functions that these return last as long as the path.
std::size_t rows_of(const Seen& seen, std::string_view table);
std::function<Real(std::size_t row)> values_of(const Seen& seen, std::string_view table, std::string_view column);
std::function<Place(std::size_t row)> places_of(const Seen& seen, std::string_view table);

}  // namespace fedq::python
