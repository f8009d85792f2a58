#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "fedq/mdp/model.hpp"

namespace fedq {

enum class Algorithm : std::uint8_t { fedq_hoeffding, fedq_bernstein, ucb_hoeffding, ucb_bernstein };

inline constexpr std::array<std::string_view, 4> algorithm_names{"fedq-hoeffding", "fedq-bernstein", "ucb-hoeffding",
                                                                 "ucb-bernstein"};

constexpr std::string_view name_of(Algorithm algorithm) {
  return algorithm_names.at(static_cast<std::size_t>(algorithm));
}
constexpr bool is_bernstein(Algorithm algorithm) { return name_of(algorithm).ends_with("bernstein"); }
constexpr bool is_federated(Algorithm algorithm) { return name_of(algorithm).starts_with("fedq"); }
std::optional<Algorithm> find_algorithm(std::string_view name);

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
  Algorithm algorithm = Algorithm::fedq_hoeffding;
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
  Algorithm algorithm = Algorithm::fedq_hoeffding;
  int agents = 1;
  Count t0 = 0;
  Rational delta;
  Rational c;
  Rational iota;
  Variant variant;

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

}  // namespace fedq
