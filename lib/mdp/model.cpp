#include "fedq/mdp/model.hpp"

#include <algorithm>

#include "backup.hpp"
#include "fedq/core/error.hpp"
#include "fedq/core/progress.hpp"
#include "fedq/number/text.hpp"
#include "fraction_sum.hpp"

namespace fedq {
namespace {

/// The sum, if every number on the way fits in a word.
std::optional<Rational> total_in_words(const Law<Rational>& outcomes) {
  const auto common = word_denominator(outcomes);
  if (!common) return std::nullopt;
  unsigned long sum = 0;
  for (const auto& outcome : outcomes) {
    const auto* exact = fraction_in(outcome);
    unsigned long term = 0;
    if (mpz_fits_ulong_p(mpq_numref(exact)) == 0 ||
        __builtin_mul_overflow(*common / mpz_get_ui(mpq_denref(exact)), mpz_get_ui(mpq_numref(exact)), &term) ||
        __builtin_add_overflow(sum, term, &sum))
      return std::nullopt;
  }
  return sum == *common ? Rational(1) : fraction(sum, *common);
}

bool is_law(const Law<Rational>& law, int states) {
  throw_if_cancelled();
  int last = -1;
  for (const auto& [state, probability] : law) {
    if (state <= last || state >= states || probability.sign() <= 0) return false;
    last = state;
  }
  return total_probability(law) == 1;
}

}  // namespace

Shape checked_shape(Count horizon, Count states, Count actions) {
  if (std::min({horizon, states, actions}) < 1) refuse("a model needs at least one step, one state and one action");
  if (horizon > limits::horizon) refuse("the horizon {} is past the limit of {}", horizon, limits::horizon);
  if (Integer(horizon) * states * actions > limits::triples) {
    refuse("{} steps, {} states and {} actions are past the limit of {} table entries", horizon, states, actions,
           limits::triples);
  }
  return {static_cast<int>(horizon), static_cast<int>(states), static_cast<int>(actions)};
}

int checked_agents(int agents, int entries) {
  if (agents < 1 || agents > limits::agents) refuse("the number of agents must be from 1 to {}", limits::agents);
  if (Count{agents} * entries > limits::agent_cells) {
    refuse("M H S, or M S A on a discounted model, is {}, past the limit of {}; give at most {} `agents`",
           Count{agents} * entries, limits::agent_cells, limits::agent_cells / entries);
  }
  return agents;
}

std::vector<std::pair<std::string_view, Count>> Place::indices() const {
  std::vector<std::pair<std::string_view, Count>> all{
      {"round", round}, {"agent", agent}, {"step", step}, {"state", state}, {"action", action}};
  std::erase_if(all, [](const auto& index) { return index.second < 0; });
  return all;
}

std::string describe(const Place& place) {
  std::string text;
  for (const auto& [name, index] : place.indices())
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name, index);
  return text;
}

void validate(const Policy& policy, const Shape& shape) {
  const auto is_action = [&](int action) { return action >= 0 && action < shape.actions; };
  if (std::ssize(policy) != shape.cells() || !std::ranges::all_of(policy, is_action))
    refuse("a policy needs one of {} actions for each of {} cells", shape.actions, shape.cells());
  for (int cell = 0; !shape.has_every_action() && cell < shape.cells(); ++cell) {
    if (!shape.has(shape.triple(cell, policy[cell])))
      refuse("the policy plays action {} at {}, where it is not available", policy[cell],
             describe(shape.place_of_cell(cell)));
  }
}

const Tables<Rational>& tables_of(const Mdp& mdp) {
  return *std::visit([](const Tables<Rational>& tables) { return &tables; }, mdp);
}

void validate_sizes(const Tables<Rational>& mdp, StartLaw start) {
  const Shape shape = checked_shape(mdp.shape.horizon, mdp.shape.states, mdp.shape.actions);
  for (const auto size : {std::ssize(mdp.rewards), std::ssize(mdp.transitions)}) {
    if (size != shape.pairs() && size != shape.triples()) {
      refuse("a table has {} entries, not {} or, with a step axis, {}", size, shape.pairs(), shape.triples());
    }
  }
  if (mdp.initial.empty() && start == StartLaw::needed) refuse("the model has no start law; `initial` gives one");
}

void validate(const Tables<Rational>& mdp, StartLaw start) {
  validate_sizes(mdp, start);
  const Shape shape = mdp.shape;
  constexpr std::string_view rule = "must list states in increasing order, with positive probabilities that sum to 1";
  if (!mdp.initial.empty() && !is_law(mdp.initial, shape.states)) refuse("the start law {}", rule);
  for (int triple = 0; triple < std::ssize(mdp.transitions); ++triple) {
    if (is_law(mdp.next(triple), shape.states)) continue;
    refuse("the row of {} {}",
           describe(shape.horizon > 1 ? shape.place_of_triple(triple) : shape.place_of_pair(triple)), rule);
  }
  validate_stand_ins(mdp);
}

void validate(const DiscountedMdp& mdp, StartLaw start) {
  if (mdp.discount < 0 || mdp.discount >= 1) refuse("the discount {} is not in [0, 1)", to_text(mdp.discount));
  if (mdp.shape.horizon != 1) refuse("a discounted model has no step axis");
  validate(static_cast<const Tables<Rational>&>(mdp), start);
}

void require_unit_rewards(const EpisodicMdp& mdp) {
  for (int triple = 0; triple < std::ssize(mdp.rewards); ++triple) {
    if (mdp.reward(triple) < 0 || mdp.reward(triple) > 1) {
      refuse("the reward {} at {} is outside [0, 1], which the learners need; `rescale_rewards` maps a model there",
             to_text(mdp.reward(triple)), describe(mdp.shape.place_of_triple(triple)));
    }
  }
}

void rescale_rewards(Tables<Rational>& mdp) {
  validate_sizes(mdp, StartLaw::optional);
  const auto [least, most] = std::ranges::minmax(mdp.rewards);
  for (Rational& reward : mdp.rewards) reward = least == most ? Rational(0) : (reward - least) / (most - least);
}

Law<Rational> uniform_law(int states) {
  checked_shape(1, states, 1);
  Law<Rational> law;
  for (int state = 0; state < states; ++state) law.push_back({state, fraction(1, states)});
  return law;
}

Rational total_probability(const Law<Rational>& outcomes) {
  if (const auto total = total_in_words(outcomes)) return *total;
  FractionSum sum;
  for (const auto& outcome : outcomes) sum.add(outcome.probability);
  return sum.total();
}

Law<Rational> merged(Law<Rational> outcomes) {
  const auto is_untidy = [](const Outcome<Rational>& a, const Outcome<Rational>& b) { return a.state >= b.state; };
  std::erase_if(outcomes, [](const Outcome<Rational>& outcome) { return outcome.probability.is_zero(); });
  if (std::ranges::adjacent_find(outcomes, is_untidy) == outcomes.end()) return outcomes;
  std::ranges::sort(outcomes, {}, &Outcome<Rational>::state);
  Law<Rational> law;
  law.reserve(outcomes.size());
  for (auto& outcome : outcomes) {
    if (!law.empty() && law.back().state == outcome.state) {
      law.back().probability += outcome.probability;
    } else {
      law.push_back(std::move(outcome));
    }
  }
  return law;
}

bool is_deterministic(const Tables<Rational>& mdp) {
  return mdp.initial.size() == 1 &&
         std::ranges::all_of(mdp.transitions, [](const auto& law) { return law.size() == 1; });
}

}  // namespace fedq
