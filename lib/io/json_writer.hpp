#pragma once

#include <fmt/format.h>

#include <concepts>
#include <span>
#include <string>

#include "fedq/number/text.hpp"

namespace fedq::json {

/// Appends nested lists of the given sizes. `entry(i)` appends the i-th innermost entry.
void append_table(std::string& out, std::span<const int> sizes, std::invocable<int> auto entry, int first = 0) {
  if (sizes.empty()) return entry(first);
  out += '[';
  for (int i = 0; i < sizes.front(); ++i) {
    if (i > 0) out += ',';
    append_table(out, sizes.subspan(1), entry, first * sizes.front() + i);
  }
  out += ']';
}

void append(std::string& out, std::integral auto whole) { out += fmt::format_int(whole).c_str(); }

/// So that it reads back. One that is not finite is a string.
void append(std::string& out, double x);

/// Bytes that are not UTF-8 are replaced.
void append_string(std::string& out, std::string_view text);

/// An exact value is a string.
inline void append(std::string& out, const Rational& x) {
  out += '"';
  out += to_text(x);
  out += '"';
}

}  // namespace fedq::json
