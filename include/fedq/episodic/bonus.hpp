#pragma once

#include <functional>

#include "fedq/episodic/parameters.hpp"

namespace fedq {

/// A triple at the end of a round in which it was visited.
template <Scalar Number>
struct BonusQuery {
  int cell;
  Count old_visits;
  Count visits;
  const Number& old_bonus;
  const Number& variance;
};

/// beta_t = sum_i eta_i^t b_i, all the bonus that Q holds after t >= 1 visits. In rationals it is the upper end of an
/// enclosure, rounded up to a multiple of 2^-64, which can only help optimism.
template <Scalar Number>
using Bonus = std::function<Number(const BonusQuery<Number>&)>;

template <Scalar Number>
Bonus<Number> make_bonus(const Parameters& parameters);

inline bool needs_variance(const Parameters& parameters) {
  return parameters.algorithm->properties.is_bernstein() || parameters.variant.has_bonus();
}

}  // namespace fedq
