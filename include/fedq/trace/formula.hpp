#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "fedq/number/real.hpp"

namespace fedq::trace {

/// Takes the values of the variables, in the order of their names.
using Formula = std::function<Real(std::span<const Real>)>;

/// Reads arithmetic such as "min(H, c * sqrt(H^3 / t))": numbers, variables, + - * / ^ or **, sqrt, log, min and max.
Formula parse_formula(std::string_view text, std::span<const std::string_view> variables);

}  // namespace fedq::trace
