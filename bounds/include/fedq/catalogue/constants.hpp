#pragma once

#include "fedq/catalogue.hpp"

namespace fedq::claims {

/// The constants of the paper and of X1 to X3, for one case.
struct Constants {
  explicit Constants(const Path& path) : Constants(*path.facts) {}
  explicit Constants(const Facts& facts);

  /// C_epsilon of Lemma 4.1.
  [[nodiscard]] Real c_epsilon(const Real& epsilon) const { return c0 * (leading / epsilon + gap_free) / epsilon; }
  /// F(epsilon) of X3.
  [[nodiscard]] Real clipped_bound(const Real& epsilon) const { return f_leading / epsilon + f_gap_free; }

  Real root;         // sqrt(H^3 iota)
  Real noise_scale;  // c*(H) sqrt(H^3 iota)
  Real lambda;       // Lambda of X3: noise and bonus together are at most Lambda / sqrt(t)
  Real c0;
  Real leading;   // H^6 S A iota
  Real gap_free;  // M H^5 S A + M H^(7/2) S A sqrt(iota)
  Real f_leading;
  Real f_gap_free;
  Real iota_prime;
  Real i1;
  Real c_min;  // if there is a gap
  Real i2;     // if the model is also a G-MDP
};

/// tau(n) of X2: how often a triple can trigger from N <= n.
Count most_triggers(const Parameters& parameters, Count n);

/// The closed form of X2.
Real most_rounds(const Facts& facts);

/// max(0, ln x).
inline Real log_plus(const Real& x) { return log(greater(x, 1)); }

}  // namespace fedq::claims
