#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fedq {

/// The number below `size` that a name spells in plain digits.
inline std::optional<int> spelled_index(std::string_view name, int size) {
  int index = -1;
  std::from_chars(name.data(), name.data() + name.size(), index);
  return index >= 0 && index < size && std::to_string(index) == name ? std::optional(index) : std::nullopt;
}

/// The first state whose name is the number of another.
inline std::optional<int> first_misleading_name(const std::vector<std::string>& names) {
  const int size = static_cast<int>(names.size());
  for (int state = 0; state < size; ++state) {
    if (spelled_index(names[state], size).value_or(state) != state) return state;
  }
  return std::nullopt;
}

}  // namespace fedq
