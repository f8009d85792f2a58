#pragma once

#include <string>
#include <variant>
#include <vector>

#include "fedq/number/scalar.hpp"

namespace fedq {

/// Where something arose. What does not apply is left negative.
struct Place {
  Count round = -1;
  int step = -1;
  int state = -1;
  int action = -1;
  int agent = -1;

  /// Those that apply, by name.
  [[nodiscard]] std::vector<std::pair<std::string_view, Count>> indices() const;
};

/// "round 3, step 0, state 1", or nothing.
std::string describe(const Place& place);

/// H, S and A, and the flat indices that all tables use: a cell is a (step, state), a triple a (step, state, action).
struct Shape {
  int horizon = 1;
  int states = 1;
  int actions = 1;

  [[nodiscard]] int cells() const { return horizon * states; }
  [[nodiscard]] int pairs() const { return states * actions; }
  [[nodiscard]] int triples() const { return cells() * actions; }
  [[nodiscard]] int cell(int step, int state) const { return step * states + state; }
  [[nodiscard]] int triple(int cell, int action) const { return cell * actions + action; }
  [[nodiscard]] Place place_of_cell(int cell, Count round = -1) const { return {round, cell / states, cell % states}; }
  [[nodiscard]] Place place_of_triple(int triple, Count round = -1) const {
    return {round, triple / pairs(), triple / actions % states, triple % actions};
  }
  /// In a discounted model, which has no steps.
  [[nodiscard]] Place place_of_pair(int pair, Count round = -1) const {
    return {round, -1, pair / actions, pair % actions};
  }
  bool operator==(const Shape&) const = default;
};

/// Refuses sizes past the limits.
Shape checked_shape(Count horizon, Count states, Count actions);

/// Refuses a number of agents that is past the limits, when each keeps `entries` counts.
int checked_agents(int agents, int entries);

/// The action to play in each cell.
using Policy = std::vector<int>;

/// Refuses a policy of another shape.
void validate(const Policy& policy, const Shape& shape);

template <Scalar Number>
struct Outcome {
  int state = 0;
  Number probability;
  bool operator==(const Outcome&) const = default;
};

/// A distribution over states: those of positive probability, in increasing order.
template <Scalar Number>
using Law = std::vector<Outcome<Number>>;

/// Rewards and transitions each hold either one entry per triple or, if stationary, one per (state, action).
template <Scalar Number>
struct Tables {
  Shape shape;
  Law<Number> initial;
  std::vector<Number> rewards;
  std::vector<Law<Number>> transitions;

  [[nodiscard]] const Number& reward(int triple) const { return entry(rewards, triple); }
  [[nodiscard]] const Law<Number>& next(int triple) const { return entry(transitions, triple); }
  /// How many are stored.
  [[nodiscard]] Count probabilities() const {
    Count count = 0;
    for (const Law<Number>& law : transitions) count += std::ssize(law);
    return count;
  }
  /// About how many moves one policy can make in all cells together.
  [[nodiscard]] double edges_per_policy() const {
    return static_cast<double>(probabilities()) * (shape.cells() / static_cast<double>(transitions.size()));
  }
  bool operator==(const Tables&) const = default;

 private:
  static const auto& entry(const std::ranges::sized_range auto& table, int triple) {
    const auto size = static_cast<int>(table.size());
    return table[triple < size ? triple : triple % size];
  }
};

struct EpisodicMdp : Tables<Rational> {};

/// Its shape has one step.
struct DiscountedMdp : Tables<Rational> {
  Rational discount;
};

using Mdp = std::variant<EpisodicMdp, DiscountedMdp>;

const Tables<Rational>& tables_of(const Mdp& mdp);

enum class StartLaw : std::uint8_t { needed, optional };

/// Refuses tables of the wrong size, and an empty start law if one is needed.
void validate_sizes(const Tables<Rational>& mdp, StartLaw start = StartLaw::needed);

/// Also refuses laws that are none, and a discount outside [0, 1).
void validate(const Tables<Rational>& mdp, StartLaw start = StartLaw::needed);
void validate(const DiscountedMdp& mdp, StartLaw start = StartLaw::needed);

/// Refuses a reward outside [0, 1], which the episodic learners assume.
void require_unit_rewards(const EpisodicMdp& mdp);

/// Maps the least reward to 0 and the greatest to 1. Rewards that are all equal become 0.
void rescale_rewards(Tables<Rational>& mdp);

Law<Rational> uniform_law(int states);

Rational total_probability(const Law<Rational>& outcomes);

/// Sorts the outcomes, adds up repeated states and drops those of probability 0.
Law<Rational> merged(Law<Rational> outcomes);

/// The same model with each number put through `change`.
template <Scalar Number, std::invocable<const Rational&> Change>
Tables<Number> convert(const Tables<Rational>& mdp, Change change) {
  const auto convert_law = [&](const Law<Rational>& law) {
    Law<Number> result;
    result.reserve(law.size());
    for (const auto& [state, probability] : law) result.push_back({state, change(probability)});
    return result;
  };
  Tables<Number> result{mdp.shape, convert_law(mdp.initial), {}, {}};
  for (const Rational& reward : mdp.rewards) result.rewards.push_back(change(reward));
  for (const Law<Rational>& law : mdp.transitions) result.transitions.push_back(convert_law(law));
  return result;
}

/// Whether the start and every move have one outcome.
bool is_deterministic(const Tables<Rational>& mdp);

}  // namespace fedq
