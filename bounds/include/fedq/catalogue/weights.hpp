#pragma once

#include "fedq/catalogue.hpp"

namespace fedq::claims {

/// eta^c(from + 1, to) at the precision of a path.
Real kept(const Facts& facts, Count from, Count to);

/// The weights eta-tilde of Appendix E. A weight at a later time t is its weight at the end of its block, times
/// eta^c from there to t.
struct Weights {
  explicit Weights(const Path& path);

  std::vector<Real> kept_by_block;  // eta^c across each block
  std::vector<Real> share;          // at the end of the block, of each single visit in Path::all_visits
};

/// The two weighted sums of q-unrolled, after each block.
struct Unrolled {
  explicit Unrolled(const Path& path) : latest_(path) { add(path); }
  void add(const Path& path);

  std::vector<Real> carried;  // sum_i eta-tilde_i (V^{k_i} - V*)(s'_i)
  std::vector<Real> noise;    // Z_t = sum_i eta-tilde_i (V*(s'_i) - P V*)

 private:
  struct Latest {
    Real carried, noise;
    Real expected;  // P V*
  };
  ByTriple<Latest> latest_;
};

/// The variance, with divisor N, of all next values that a triple has seen, after each block.
struct Variances {
  explicit Variances(const Path& path) : latest_(path) { add(path); }
  void add(const Path& path);

  std::vector<Real> after;

 private:
  ByTriple<std::pair<Real, Real>> latest_;  // the mean and the variance
};

/// The first branch of (17), before the factor c'.
Real variance_branch(const Facts& facts, Count t, const Real& variance);
/// beta^B_t of (17).
Real bernstein_bonus(const Facts& facts, Count t, const Real& variance);

}  // namespace fedq::claims
