#pragma once

#include <span>
#include <vector>

#include "fedq/mdp/solution.hpp"

namespace fedq {

/// Fractions over their least common denominator, so that a sum of products needs one gcd and not one per term.
struct CommonFractions {
  std::vector<Integer> numerators;
  Integer denominator = 1;

  explicit CommonFractions(std::span<const Rational> values);
  explicit CommonFractions(const Law<Rational>& law);
};

Integer common_denominator(const Law<Rational>& law);

/// The Bellman optimality equation (3), one step at a time.
class Backup {
 public:
  explicit Backup(const Tables<Rational>& mdp);

  /// Sets Q = r + P `next_values` at `step`, and V and the policy from it.
  void apply(int step, std::span<const Rational> next_values, Solution& solution) const;

  /// A solution with room for `value_rows` rows of V.
  [[nodiscard]] Solution blank(int value_rows) const;

  /// Sets the value under the start law and the minimum gap.
  void summarise(Solution& solution) const;

 private:
  const Tables<Rational>& mdp_;
  std::vector<CommonFractions> rows_;
};

}  // namespace fedq
