#pragma once

#include <memory>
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
///
/// A state need not have every action. In each table by triple, be it the model's, Q* or a learner's, the entry of an
/// action that is not available repeats that of its stand-in, the first action that is. So a greatest value or a least
/// gap over all actions is right as it stands, and only what names, plays or counts actions has to ask.
struct Shape {
  int horizon = 1;
  int states = 1;
  int actions = 1;
  /// By pair or by triple, the action itself or its stand-in. Null if all are available; restrict_actions sets it.
  std::shared_ptr<const std::vector<int>> stand_ins;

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

  [[nodiscard]] bool has_every_action() const { return !stand_ins; }
  /// The triple itself, if its action is available.
  [[nodiscard]] int stand_in(int triple) const {
    return stand_ins ? triple - triple % actions + (*stand_ins)[triple % stand_ins->size()] : triple;
  }
  [[nodiscard]] bool has(int triple) const { return stand_in(triple) == triple; }
  /// The action, or its stand-in.
  [[nodiscard]] int playable(int cell, int action) const {
    return stand_ins ? stand_in(triple(cell, action)) % actions : action;
  }
  [[nodiscard]] int available_triples() const;
  /// Calls `copy(triple, stand_in)` for each action that the cell does not have.
  void for_each_unavailable(int cell, std::invocable<int, int> auto copy) const {
    if (!stand_ins) return;
    for (int each = triple(cell, 0); each < triple(cell + 1, 0); ++each) {
      if (!has(each)) copy(each, stand_in(each));
    }
  }
  /// Has the entries of unavailable actions repeat their stand-ins'.
  void mirror(std::ranges::random_access_range auto& table) const {
    for (int cell = 0; stand_ins && triple(cell, 0) < std::ssize(table); ++cell)
      for_each_unavailable(cell, [&](int each, int own) { table[each] = table[own]; });
  }

  bool operator==(const Shape& other) const;
};

/// Refuses sizes past the limits.
Shape checked_shape(Count horizon, Count states, Count actions);

/// Refuses a number of agents that is past the limits, when each keeps `entries` counts.
int checked_agents(int agents, int entries);

/// The action to play in each cell.
using Policy = std::vector<int>;

/// Refuses a policy of another shape, or one that names an action where it is not available.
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

/// What the source of a model says beyond its numbers. Each part may be empty.
struct Legend {
  std::vector<std::string> states;  // names
  std::vector<std::string> actions;
  /// The terminated moves, by pair of the source's own states: where it says that they go, or -1, and their
  /// probabilities. In the tables they lead to an added last state.
  std::vector<Law<Rational>> endings;

  [[nodiscard]] bool has_end_state() const { return !endings.empty(); }
  bool operator==(const Legend&) const = default;
};

/// Rewards and transitions each hold either one entry per triple or, if stationary, one per (state, action).
template <Scalar Number>
struct Tables {
  Shape shape;
  Law<Number> initial;
  std::vector<Number> rewards;
  std::vector<Law<Number>> transitions;
  Legend legend;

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

/// Refuses an unavailable action whose entries are not its stand-in's.
void validate_stand_ins(const Tables<Rational>& mdp);

/// Refuses names and terminated moves that do not fit the tables.
void validate_legend(const Tables<Rational>& mdp);

/// Says, by pair or by triple, which actions are available, and overwrites the entries of the others. Refuses a state
/// with none.
void restrict_actions(Tables<Rational>& mdp, const std::vector<bool>& available);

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
