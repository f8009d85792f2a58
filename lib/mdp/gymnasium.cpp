#include "reader.hpp"

namespace fedq {
namespace {

using json::Value;

/// Adds a pair's list of [probability, next, reward, terminated]. State `states` stands for termination.
void add_moves(Value moves, int states, std::string_view label, ModelNumbers& numbers, Tables<Rational>& tables) {
  std::vector<std::pair<int, Value>> entries;
  std::vector<Rational> rewards;
  for (const Value move : moves.list()) {
    const Value probability = move.list(4, "field of [probability, next, reward, terminated]").begin();
    const Value next = probability.end();
    const Value reward = next.end();
    const int state = next.index(states);
    entries.emplace_back(reward.end().boolean() ? states : state, probability);
    rewards.push_back(ModelNumbers::number(reward));
  }
  Law<Rational> listed = numbers.law(moves, entries, label);
  Rational& mean = tables.rewards.emplace_back();
  for (std::size_t i = 0; i < listed.size(); ++i) mean += listed[i].probability * rewards[i];
  tables.transitions.push_back(merged(std::move(listed)));
}

}  // namespace

Draft read_gymnasium_table(Value root, const ModelOptions& options) {
  const int states = root.size();
  const int actions = root.begin().object().size();
  Draft draft;
  Tables<Rational>& tables = draft.tables;
  tables.shape = root.blame([&] { return checked_shape(1, states, actions); });
  ModelNumbers numbers;
  int state = 0;
  for (const Value by_action : root.by_index()) {
    if (by_action.object().size() != actions) {
      by_action.refuse("expected {} actions, as in the first state, but found {}", actions, by_action.size());
    }
    int action = 0;
    for (const Value moves : by_action.by_index()) {
      add_moves(moves, states, fmt::format("state {}, action {}", state, action++), numbers, tables);
    }
    ++state;
  }
  tables.initial = uniform_law(states);
  if (!options.initial)
    draft.notes.push_back(fmt::format("the start law is uniform over the table's {} states", states));
  if (std::ranges::any_of(tables.transitions, [&](const auto& law) { return law.back().state == states; })) {
    ++tables.shape.states;
    tables.rewards.resize(tables.shape.pairs());
    tables.transitions.resize(tables.shape.pairs(), {{states, 1}});
    draft.notes.push_back(fmt::format("terminated moves lead to the added state {}, which absorbs", states));
  }
  numbers.report(draft.notes);
  return draft;
}

}  // namespace fedq
