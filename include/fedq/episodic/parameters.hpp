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
  OwnValues own;  // any of the algorithm's own parameters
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
  OwnValues own;  // all of the algorithm's own parameters

  [[nodiscard]] const Rational& number(const std::string& name) const { return std::get<Rational>(own.at(name)); }
  [[nodiscard]] Count count(const std::string& name) const { return static_cast<Count>(floor_of(number(name))); }
  [[nodiscard]] const std::string& word(const std::string& name) const { return std::get<std::string>(own.at(name)); }
  /// Each parameter that the algorithm has, as text.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> tuning() const;
  /// Agents 0 to B - 1 are Byzantine.
  [[nodiscard]] int byzantine() const { return own.contains("byzantine") ? static_cast<int>(count("byzantine")) : 0; }
  /// Per agent: T_0 / (M H), rounded up.
  [[nodiscard]] Count episodes() const { return (t0 - 1) / shape.horizon / agents + 1; }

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

/// Sets the algorithm's own parameters, to their defaults unless they are given, and then validates all.
void complete(Parameters& parameters, const OwnValues& given);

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
  if (!mdp.shape.has_every_action() && !parameters.algorithm->properties.skips_unavailable)
    refuse("{} needs every action in every state, which this model does not have", parameters.algorithm->name);
  return std::get<Factory<Number>>(parameters.algorithm->factories)(mdp, parameters);
}

}  // namespace fedq
