#pragma once

#include <vector>

#include "call.hpp"
#include "fedq/number/real.hpp"
#include "recycling.hpp"

namespace fedq::python {

/// What a fedq.Real or a fedq.Truth holds. It owns its numbers and never changes. An answer is its Truth's number, so
/// that the least of two is their "and".
struct Column {
  std::vector<Real, Recycled<Real>> values;
  bool is_scalar = false;  // its one value stands for every row

  [[nodiscard]] const Real& operator[](std::size_t row) const { return values[is_scalar ? 0 : row]; }
};

inline Real as_number(Truth truth) { return static_cast<int>(truth); }
inline Truth as_truth(const Real& x) { return static_cast<Truth>(static_cast<int>(x.bracket().low)); }

/// The rows that these have together. Refuses columns of different lengths.
std::size_t common_length(const std::vector<const Column*>& columns);

/// A row among `size`, counted from the end if it is negative.
std::size_t row_at(const Real& index, std::size_t size);

/// Runs `work`, without the GIL unless it is so short that letting go would cost more.
auto over_rows(std::size_t rows, std::invocable auto work) {
  if (rows < 500) return work();
  return rows < 50'000 ? without_gil(work) : call("computing", work);
}

void each_row(std::size_t rows, std::invocable<std::size_t> auto work) {
  for (std::size_t row = 0; row < rows; ++row) {
    if (row % 256 == 255) throw_if_cancelled();
    work(row);
  }
}

Column tabulate(std::size_t rows, bool is_scalar, std::invocable<std::size_t> auto value) {
  Column column{.is_scalar = is_scalar};
  column.values.reserve(rows);
  each_row(rows, [&](std::size_t row) { column.values.push_back(value(row)); });
  return column;
}

/// The entry of a table of pairs that has this name.
const auto& named(const auto& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, [](const auto& entry) { return std::string_view(entry.first); });
  if (found == std::ranges::end(table)) throw std::invalid_argument(std::string(name).append(" is not known here"));
  return found->second;
}

}  // namespace fedq::python
