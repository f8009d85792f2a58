#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <string_view>

#include "fedq/number/rational.hpp"

namespace fedq {

/// Reads "1/3", "-0.25", "1e-3" or "010" exactly, in decimal.
Rational parse_rational(std::string_view text);

/// Reads a whole number in [least, most]; "1e7" and "2.0" are whole.
Count parse_count(std::string_view text, Count least, Count most);

/// "3/10" or "2".
std::string to_text(const Rational& x);

/// A user's text as it may appear in a message: quoted, escaped and cut short.
std::string quote(std::string_view text);

/// The end of a message about an unknown name, which offers the nearest known one.
std::string did_you_mean(std::string_view unknown, std::span<const std::string_view> known);

}  // namespace fedq
