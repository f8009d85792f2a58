#pragma once

#include <span>

#include "fedq/number/rational.hpp"
#include "fedq/sampling/random.hpp"

namespace fedq {

/// A probability, kept as its rarer side so that 1 - 1e-18 loses nothing.
class Coin {
 public:
  explicit Coin(const Rational& heads);
  Coin(Count heads, Count total);

  /// A binomial draw, for up to 2^53 tosses.
  Count heads(Count tosses, Random& random) const;

 private:
  Coin(double rare, bool tails_are_rare);
  Count search_from_zero(Count tosses, Random& random) const;
  Count reject_under_hat(Count tosses, Random& random) const;

  double rare_;
  double odds_;
  double log_common_;
  bool tails_are_rare_;
};

/// A multivariate hypergeometric draw: moves `wanted` items, chosen uniformly, out of `urn` and into `taken`.
/// Both are counts by colour, and `taken` is overwritten.
void take_from_urn(std::span<Count> urn, Count wanted, std::span<Count> taken, Random& random);

}  // namespace fedq
