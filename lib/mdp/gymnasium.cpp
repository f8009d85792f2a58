#include "reader.hpp"

namespace fedq {
namespace {

using json::Value;

/// Adds a pair's list of [probability, next, reward, terminated]. State `states` stands for termination.
void add_moves(Value moves, int states, const Place& place, ModelNumbers& numbers, Tables<Rational>& tables) {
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
  Law<Rational> listed = numbers.law(moves, entries, place);
  Rational& mean = tables.rewards.emplace_back();
  for (std::size_t i = 0; i < listed.size(); ++i) mean += listed[i].probability * rewards[i];
  tables.transitions.push_back(merged(std::move(listed)));
}

Draft read_table(Value root, ModelNumbers& numbers) {
  if (root.object().size() == 0) root.refuse("the table has no state");
  const int states = root.size();
  const int actions = root.begin().object().size();
  Draft draft;
  Tables<Rational>& tables = draft.tables;
  tables.shape = root.blame([&] { return checked_shape(1, states, actions); });
  int state = 0;
  for (const Value by_action : root.by_index()) {
    if (by_action.object().size() != actions) {
      by_action.refuse("expected {} actions, as in the first state, but found {}", actions, by_action.size());
    }
    int action = 0;
    for (const Value moves : by_action.by_index()) {
      add_moves(moves, states, {.state = state, .action = action++}, numbers, tables);
    }
    ++state;
  }
  if (std::ranges::any_of(tables.transitions, [&](const auto& law) { return law.back().state == states; })) {
    tables.shape.states += ++draft.added_states;
    tables.rewards.resize(tables.shape.pairs());
    tables.transitions.resize(tables.shape.pairs(), {{states, 1}});
    draft.notes.push_back(fmt::format("terminated moves lead to the added state {}, which absorbs", states));
  }
  return draft;
}

}  // namespace

Draft read_gymnasium_model(Value root) {
  ModelNumbers numbers;
  const auto table = root.find("P");
  if (table) root.allow_only({"P", "initial_state_distrib", "horizon", "discount", "name", "comment"});
  Draft draft = read_table(table.value_or(root), numbers);
  if (table) read_duration(root, draft);
  if (const auto start = root.find_given("initial_state_distrib"))
    draft.tables.initial = numbers.row(*start, draft.tables.shape.states - draft.added_states, {});
  numbers.report(draft.notes);
  return draft;
}

}  // namespace fedq
