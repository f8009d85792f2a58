#include <algorithm>

#include "fedq/number/text.hpp"
#include "numeric_names.hpp"
#include "reader.hpp"

namespace fedq {
namespace {

using json::Kind;
using json::Value;

/// Whether a key is a name, as opposed to a number such as 3 or 3.0.
bool is_name(std::string_view key) {
  return key.find_first_of("0123456789") == std::string_view::npos ||
         key.find_first_not_of("0123456789.+-eE/ ") != std::string_view::npos;
}

bool has_names(Value object) {
  for (const Value entry : object.object()) {
    if (is_name(entry.key())) return true;
  }
  return false;
}

/// The states in order, if their keys are 1 to S.
std::optional<std::vector<Value>> numbered_from_one(Value table) {
  std::vector<Value> states(table.size(), table);
  for (const Value state : table) {
    const int number = spelled_index(state.key(), table.size() + 1).value_or(0);
    if (number == 0 || states[number - 1] != table) return std::nullopt;
    states[number - 1] = state;
  }
  return states;
}

class TableReader : ModelFile {
 public:
  using ModelFile::ModelFile;

  OutcomeList read(Value root) {
    const bool is_bare = is_bare_table(root);
    if (!is_bare) allow_only(root, {"P", "initial_state_distrib", "horizon", "discount", "name", "comment"});
    const std::vector<Value> states = states_of(is_bare ? root : root.at("P"));
    has_action_names_ = std::ranges::any_of(states, has_names);
    std::size_t outcomes = 0;
    for (const Value by_action : states) {
      for (const Value moves : by_action) outcomes += moves.size();
    }
    list.outcomes.reserve(outcomes);
    for (int state = 0; state < list.states; ++state) read_actions(state, states[state]);
    if (is_bare) return finish();
    read_duration(root);
    if (const auto start = root.find_given("initial_state_distrib")) read_start_law(*start);
    return finish();
  }

 private:
  /// Named ones are numbered in the order of the file.
  std::vector<Value> states_of(Value table) {
    if (table.object().size() == 0) table.refuse("the table has no state");
    list.states = table.size();
    std::vector<Value> states;
    if (has_names(table)) {
      for (const Value state : table) states.push_back(state);
    } else if (auto from_one = numbered_from_one(table)) {
      states = std::move(*from_one);
      is_from_one_ = true;
    } else {
      return table.by_index();
    }
    std::vector<std::string> names;
    names.reserve(states.size());
    for (const Value state : states) names.emplace_back(state.key());
    name_states(std::move(names));
    return states;
  }

  int action_of(Value moves) {
    if (!has_action_names_)
      return static_cast<int>(moves.blame([&] { return parse_count(moves.key(), 0, limits::triples); }));
    const auto [entry, is_new] = actions_.try_emplace(moves.key(), static_cast<int>(actions_.size()));
    if (is_new) list.legend.actions.emplace_back(moves.key());
    return entry->second;
  }

  void read_actions(int state, Value by_action) {
    std::vector<int> seen;
    for (const Value moves : by_action.object()) {
      const ListedOutcome blank{.state = state, .action = seen.emplace_back(action_of(moves))};
      list.actions = std::max(list.actions, blank.action + 1);
      if (moves.kind() == Kind::null) continue;
      read_row(moves, blank, [&] {
        bool is_available = true;
        for (const Value move : moves.list()) {
          const ListedOutcome& outcome = list.outcomes.emplace_back(outcome_of(move, blank));
          is_available &= outcome.reward || outcome.probability.is_zero();
        }
        return is_available;
      });
    }
    std::ranges::sort(seen);
    if (const auto twice = std::ranges::adjacent_find(seen); twice != seen.end())
      by_action.refuse("two keys both mean {}", *twice);
  }

  [[nodiscard]] ListedOutcome outcome_of(Value move, const ListedOutcome& blank) const {
    const Value probability = move.list(4, "field of [probability, next, reward, terminated]").begin();
    const Value next = probability.end();
    const Value pay = next.end();
    const bool terminated = pay.end().boolean();
    return {blank.state, blank.action, next_of(next, terminated),   number(probability),
            reward(pay), terminated,   probability.is_bare_number()};
  }

  /// A terminated move need not name a state of the table.
  [[nodiscard]] int next_of(Value next, bool terminated) const {
    if (terminated && next.kind() == Kind::null) return -1;
    if (list.legend.states.empty()) return static_cast<int>(next.count(terminated ? -1 : 0, list.states - 1));
    const std::string name = next.is_bare_number() ? to_text(next.rational()) : std::string(next.string());
    const auto found = find_state(name);
    if (is_from_one_ && name == "0") next.refuse("this move leads to state 0, which the table lacks");
    if (!found && !terminated) next.refuse("no state is called {}", quote(name));
    return found.value_or(-1);
  }

  bool is_from_one_ = false;
  bool has_action_names_ = false;
  std::map<std::string_view, int> actions_;
};

}  // namespace

// A bare table holds only objects, of lists of moves. In the other forms "P" holds objects, and "rewards" is a list.
bool is_bare_table(Value root) {
  if (root.find("0")) return true;
  bool has_moves = false;
  for (const Value state : root) {
    if (state.kind() != Kind::object) return false;
    for (const Value moves : state) {
      if (moves.kind() == Kind::object) return false;
      has_moves |= moves.kind() == Kind::list;
    }
  }
  return has_moves;
}

OutcomeList read_gymnasium_model(Value root) { return TableReader(root).read(root); }

}  // namespace fedq
