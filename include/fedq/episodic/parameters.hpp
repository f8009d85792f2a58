#pragma once

#include "fedq/episodic/algorithm.hpp"

namespace fedq {

/// What a bonus or a trigger of your own may depend on.
struct Situation {
  Shape shape;
  int agents = 1;
  int step = 0;
  Count visits = 0;  // t for a bonus, N^k for a trigger
};

struct BonusInput : Situation {
  Real variance;  // of the next values seen so far, by (16)
  Real c;
  Real iota;
};

/// Replacements for the paper's bonus and trigger. Give at most one of the two forms of bonus.
struct Variant {
  std::function<Real(const BonusInput&)> cumulative_bonus;  // beta_t, what Q holds over its estimate
  std::function<Real(const BonusInput&)> bonus_per_visit;   // b_t, at a cost that grows with t
  std::function<Count(const Situation&)> trigger;           // the visits at which an agent ends the round

  [[nodiscard]] bool has_bonus() const { return cumulative_bonus || bonus_per_visit; }
};

/// What a user chooses. By default c and iota are those under which optimism is proved.
struct Settings {
  Algorithm algorithm;
  int agents = 1;
  Count episodes = 1000;  // per agent; the last round is completed
  Rational delta = fraction(1, 100);
  std::optional<Rational> c;  // c' for Bernstein
  std::optional<Rational> iota;
  Variant variant;
};

/// Settings made definite for one model.
struct Parameters {
  Shape shape;
  Algorithm algorithm;
  int agents = 1;
  Count t0 = 0;
  Rational delta;
  Rational c;
  Rational iota;
  Variant variant;

  /// The algorithm's, less what the variant replaces.
  [[nodiscard]] Properties properties() const;
  /// L = H (H + 1).
  [[nodiscard]] Count span() const { return Count{shape.horizon} * (shape.horizon + 1); }
  /// i_0 = 2 M H (H + 1), the visits at which Case 2 begins.
  [[nodiscard]] Count i0() const { return 2 * Count{agents} * span(); }
  /// T_1 of Lemma E.1(e).
  [[nodiscard]] Rational t1() const;
  /// ln(2 S A H T_1 / delta).
  [[nodiscard]] Real least_iota() const;
};

/// Refuses a shape, a number of agents or a tuning that no learner can have.
void validate(const Parameters& parameters);

/// Refuses settings that are invalid or past a limit.
Parameters resolve(const Shape& shape, const Settings& settings);

template <Scalar Number>
bool runs_in(const Parameters& parameters) {
  return static_cast<bool>(std::get<Factory<Number>>(parameters.algorithm->factories));
}

/// Refuses an algorithm that does not run in these numbers.
template <Scalar Number>
LearnerMaker<Number> learner_maker(const EpisodicMdp& mdp, const Parameters& parameters) {
  if (!runs_in<Number>(parameters))
    refuse("{} does not run in the numbers that this needs", parameters.algorithm->name);
  return std::get<Factory<Number>>(parameters.algorithm->factories)(mdp, parameters);
}

}  // namespace fedq
