#pragma once

#include <optional>

#include "fedq/robust/aggregator.hpp"

/// Robust Fed-Q, from a summary of "Robust Federated Q-Learning with Almost No Communication".
namespace fedq::robust {

/// Settings that void the guarantee. Each is refused unless it is named here.
struct Allowed {
  bool too_few_buckets = false;  // P <= 2 B
  bool alpha_above_one = false;
};

struct Settings {
  int agents = 1;
  Count samples = 10'000;  // T, per agent and pair
  int byzantine = 0;       // B
  Attack attack = make_attack("worst");
  std::optional<int> buckets;  // P; by default the one that minimises the bound
  Rational c1 = 1;
  Aggregator aggregator = Aggregator::median_of_means;
  Rational delta = fraction(1, 100);
  std::vector<Rational> q0;  // by pair; empty for zeros
  Allowed allowed;

  /// Whether they are tied to one model and size, so that a case is neither shrunk nor climbed from.
  [[nodiscard]] bool is_hand_made() const { return !q0.empty() || allowed.alpha_above_one || allowed.too_few_buckets; }
};

/// Settings made definite for one model.
struct Parameters {
  Shape shape;
  int agents = 1;
  Count samples = 0;
  int byzantine = 0;
  int buckets = 1;         // 1 for plain averaging
  Count epochs = 0;        // K = ceil(c1 ln(M T) / (1 - gamma))
  Count epoch_length = 0;  // H = floor(T / K)
  Rational alpha;          // ln(M T) / ((1 - gamma) K), rounded up to a multiple of 1e-6
  Rational discount;
  Rational reward_bound;
  Rational delta;
  std::vector<Rational> q0;
  bool has_own_aggregator = false;  // which may ignore the buckets

  /// 2 B < P <= M.
  [[nodiscard]] bool has_honest_majority() const { return 2 * byzantine < buckets && buckets <= agents; }
  [[nodiscard]] bool starts_in_range() const;
};

/// R-bar, the largest |R|.
Rational reward_bound(const DiscountedMdp& mdp);

/// Refuses settings that void the guarantee, with the nearest valid value.
Parameters resolve(const DiscountedMdp& mdp, const Settings& settings);

/// The radius of X5 (docs/bounds.md) for samples of range 1, which fails with probability at most `delta`.
Real median_radius(const Parameters& parameters, const Real& delta);

/// The bound X5 on the last error, given the first. None if its hypotheses are not met.
std::optional<Real> error_bound(const Parameters& parameters, const Real& first_error);

}  // namespace fedq::robust
