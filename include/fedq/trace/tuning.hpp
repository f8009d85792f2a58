#pragma once

#include <map>
#include <string>
#include <variant>

#include "fedq/number/text.hpp"

namespace fedq {

/// The value of a parameter that only some algorithms have: a number or a word.
using OwnValue = std::variant<Rational, std::string>;

/// By name, which is also the key in a trace.
using OwnValues = std::map<std::string, OwnValue, std::less<>>;

inline std::string value_text(const OwnValue& value) {
  const auto* word = std::get_if<std::string>(&value);
  return word != nullptr ? *word : to_text(std::get<Rational>(value));
}

}  // namespace fedq
