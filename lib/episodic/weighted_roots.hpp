#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "fedq/episodic/learning_rate.hpp"
#include "fedq/number/interval.hpp"

namespace fedq {

/// g(t) = sum_i eta_i^t / sqrt(i), in O(H) for any t: by the recursion up to `tabled`, and beyond it by the series
/// s(t) = t^(-1/2) sum_k a_k t^(-k) with a proved remainder. docs/algorithms.md derives both.
template <Scalar Number, Count tabled = 512, Count terms = std::same_as<Number, Interval> ? 24 : 6>
class WeightedRoots {
 public:
  explicit WeightedRoots(int horizon) : horizon_(horizon), table_(1) {
    for (Count t = 1; t <= tabled; ++t) table_.push_back(blend(horizon, t - 1, t, table_.back(), inverse_root(t)));
    // spread[k] = a_k times the coefficient of x^(m + 1 - k) in (1 - x)^(1/2 - k).
    std::vector<Number> spread;
    const auto half = [](Count twice) { return Number(twice) / Number(Count{2}); };
    for (Count m = 0; m < terms; ++m) {
      auto sum = Number(m == 0 ? Count{horizon} + 1 : 0);
      for (Count k = 0; k < m; ++k) sum += spread[k] *= half(2 * m - 1) / Number(m + 1 - k);
      coefficients_.push_back(sum / half(2 * (horizon - m) + 1));
      spread.push_back(coefficients_.back() * half(2 * m - 1));
    }
    if constexpr (!std::same_as<Number, double>) {
      Real residual;
      for (Count k = 0; k < terms; ++k) residual += abs(Real(spread[k])) * terms / (terms + 1 - k);
      const Real bound = 2 * residual / pow(Real(tabled), terms);  // 2 > (1 - 1/tabled)^-(terms + 1/2)
      remainder_ = from_real<Number>(Real(enclose(-bound.upper(), bound.upper())));
    }
    mismatch_ = table_.back() - series(tabled, Number{});
    if constexpr (std::same_as<Number, double>) {
      faded_ = tabled;
      while (std::abs(mismatch_at(faded_)) > 0x1p-55 * series(faded_, remainder_)) faded_ *= 2;
    }
  }

  Number operator()(Count t) const {
    if (t <= tabled) return table_[t];
    return t < faded_ ? series(t, remainder_) + mismatch_at(t) : series(t, remainder_);
  }

 private:
  static Number inverse_root(Count t) {
    using std::sqrt;
    return sqrt(Number(Count{1}) / Number(t));
  }

  [[nodiscard]] Number mismatch_at(Count t) const { return kept_share<Number>(horizon_, tabled, t) * mismatch_; }

  [[nodiscard]] Number series(Count t, const Number& remainder) const {
    const Number x = Number(Count{1}) / Number(t);
    Number sum = coefficients_[terms - 1];
    for (Count k = terms - 2; k >= 0; --k) sum = sum * x + coefficients_[k];
    return (sum + remainder) * inverse_root(t);
  }

  int horizon_;
  std::vector<Number> table_;
  std::vector<Number> coefficients_;
  Number remainder_{};
  Number mismatch_{};                                // g - s at t = tabled, which then fades like any old estimate
  Count faded_ = std::numeric_limits<Count>::max();  // from here on it is too small to change a double
};

}  // namespace fedq
