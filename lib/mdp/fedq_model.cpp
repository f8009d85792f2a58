#include <algorithm>

#include "fedq/number/text.hpp"
#include "numeric_names.hpp"
#include "reader.hpp"

namespace fedq {
namespace {

using json::Kind;
using json::Value;

/// The first entry that is not null.
std::optional<Value> first_given(Value table) {
  for (const Value entry : table.filled_list()) {
    if (entry.kind() != Kind::null) return entry;
  }
  return std::nullopt;
}

/// The number of axes, read along the first entries that are not null. An object is a row, and so the last axis.
std::optional<int> axes_of(Value table) {
  if (table.kind() == Kind::null) return std::nullopt;
  if (table.kind() != Kind::list) return table.kind() == Kind::object ? 1 : 0;
  for (const Value entry : table.filled_list()) {
    if (const auto axes = axes_of(entry)) return 1 + *axes;
  }
  return std::nullopt;
}

/// A table of the file by triple, or by pair if it has no step axis. An entry is empty where a list stops short.
using Entries = std::vector<std::optional<Value>>;

class ModelReader : ModelFile {
 public:
  ModelReader(Value root, bool is_discounted) : ModelFile(root), root_(root) {
    allow_only(root, {"format", "name", "comment", "horizon", "discount", "initial", "axes", "rewards", "next_rewards",
                      "transitions", "states", "actions", "terminated"});
    if (const auto format = root.find("format"); format && format->string() != "fedq-mdp/1")
      format->refuse(R"(unknown format {}; this release reads "fedq-mdp/1")", quote(format->string()));
    read_duration(root);
    is_discounted_ = !list.horizon && (list.discount ? *list.discount != 1 : is_discounted);
    read_axes();
  }

  OutcomeList read() {
    const auto by_next = root_.find("next_rewards");
    if (by_next && root_.find("rewards")) root_.refuse(R"(give one of "rewards" and "next_rewards", not both)");
    const Value rewards = by_next ? *by_next : root_.at("rewards");
    const int axes = count_axes(rewards);
    const std::vector<Value> steps = steps_of(root_.at("transitions"), 3, layout());
    list.outcomes_by_step = list.steps.has_value();
    measure(steps);
    rows_ = entries_of(steps, action_first_);
    if (by_next || (axes == 3 && is_discounted_)) {
      read_rewards_by_next(rewards, axes);
    } else {
      read_rewards(rewards, axes);
    }
    list.outcomes.reserve(most_outcomes());
    read_legend();
    for (int row = 0; row < std::ssize(rows_); ++row) read_outcomes(row);
    if (const auto initial = root_.find("initial")) read_start_law(unambiguous(*initial));
    if (!list.initial) list.initial = uniform_law(list.states);
    return finish();
  }

 private:
  [[nodiscard]] std::string_view layout() const {
    return action_first_ ? "[action][state][next]" : "[state][action][next]";
  }
  [[nodiscard]] int pairs() const { return list.states * list.actions; }

  /// Refuses a row with a key that is the name of one state and the number of another.
  [[nodiscard]] Value unambiguous(Value row) const {
    if (row.kind() != Kind::object) return row;
    for (const Value entry : row) {
      const auto named = find_state(entry.key());
      if (!named || spelled_index(entry.key(), list.states).value_or(*named) == *named) continue;
      entry.refuse(
          "{} is ambiguous: it is the name of state {} and the number of another; write the row as a list "
          "over all states, or rename the states",
          quote(entry.key()), *named);
    }
    return row;
  }

  void read_axes() {
    const auto axes = root_.find("axes");
    if (!axes) return;
    std::string order(axes->string());
    std::erase(order, ' ');
    if (order != "action,state,next" && order != "state,action,next")
      axes->refuse(R"(the axes must be "state,action,next" or "action,state,next")");
    action_first_ = order.starts_with("action");
  }

  static int count_axes(Value table) {
    const auto axes = axes_of(table.list());
    if (!axes) table.refuse("the table holds no number");
    return *axes;
  }

  /// The table of each step, or the one table of a stationary model.
  std::vector<Value> steps_of(Value table, int axes, std::string_view layout) {
    const int found = count_axes(table);
    if (found == axes) return {table};
    if (found != axes + 1) table.refuse("found {} axes, but the layout is {}, after an optional [step]", found, layout);
    if (is_discounted_) table.refuse("found a step axis before {}, which a discounted model cannot have", layout);
    if (!list.steps) list.steps = list.horizon.value_or(table.size());
    std::vector<Value> steps;
    for (const Value step : table.list(*list.steps, "step")) steps.push_back(step);
    return steps;
  }

  /// S and A are those of the transitions.
  void measure(const std::vector<Value>& steps) {
    const Value first = steps.front().filled_list();
    const int inner = first.begin().filled_list().size();
    list.states = action_first_ ? inner : first.size();
    const int other = action_first_ ? first.size() : inner;
    const auto row = first_given(first.begin());
    if (row && row->kind() == Kind::list && row->size() != list.states && row->size() == other) {
      first.refuse(R"(the sizes {} by {} by {} do not fit {}; if it is the other order, give "axes": "{},next")",
                   first.size(), inner, row->size(), layout(), action_first_ ? "state,action" : "action,state");
    }
    for (const Value step : steps) {
      for (const Value group : step.list())
        list.actions = std::max(list.actions, action_first_ ? step.size() : group.list().size());
    }
  }

  [[nodiscard]] Entries entries_of(const std::vector<Value>& steps, bool action_first) const {
    const Shape shape = root_.blame([&] { return checked_shape(std::ssize(steps), list.states, list.actions); });
    const auto by_state = [&](Value table) { return table.list(shape.states, "state"); };
    const auto by_action = [&](Value table) {
      return table.list().size() < shape.actions ? table : table.list(shape.actions, "action");
    };
    Entries entries(shape.triples());
    for (int step = 0; step < shape.horizon; ++step) {
      for (int i = 0; const Value group : action_first ? by_action(steps[step]) : by_state(steps[step])) {
        for (int j = 0; const Value entry : action_first ? by_state(group) : by_action(group)) {
          entries[shape.triple(shape.cell(step, action_first ? j : i), action_first ? i : j)] = entry;
          ++j;
        }
        ++i;
      }
    }
    return entries;
  }

  /// A list that stops short in one table only is more likely a slip than an action that is not there.
  void require_same_actions(Value table, const Entries& rewards) const {
    const auto is_given = [](const std::optional<Value>& entry) {
      return entry && entry->kind() != Kind::null && entry->non_finite().value_or(0) >= 0;
    };
    for (std::size_t i = 0; i < std::max(rewards.size(), rows_.size()); ++i) {
      const auto& pay = rewards[i % rewards.size()];
      const auto& row = rows_[i % rows_.size()];
      if ((pay || !is_given(row)) && (row || !is_given(pay))) continue;
      table.refuse("state {}, action {} has {}; if the state does not have this action, write null for it",
                   i % pairs() / list.actions, i % list.actions, pay ? "a reward but no row" : "a row but no reward");
    }
  }

  void read_rewards(Value table, int axes) {
    if (axes == 1) {
      for (const Value entry : table.list(list.states, "state"))
        list.rewards.insert(list.rewards.end(), list.actions, number(entry));
      return;
    }
    constexpr std::string_view advice = R"(rewards by next state go in "next_rewards")";
    if (axes == 3 && action_first_)
      table.refuse(R"(with "axes": "action,state,next", rewards must be [state][action]; {})", advice);
    if (const int steps = list.steps.value_or(list.horizon.value_or(table.size())); axes == 3 && table.size() != steps)
      table.refuse("expected {} entries, one per step, but found {}; {}", steps, table.size(), advice);
    if (axes == 2 && table.size() != list.states && table.size() == list.actions && table.begin().size() == list.states)
      table.refuse(R"(rewards are [state][action] whatever the "axes", but these are [action][state])");
    const Entries entries = entries_of(steps_of(table, 2, "[state][action]"), false);
    require_same_actions(table, entries);
    for (const auto& entry : entries) list.rewards.push_back(entry ? reward(*entry) : std::nullopt);
  }

  void read_rewards_by_next(Value table, int axes) {
    if (axes == 1) return next_rewards_.assign(rows_.size(), table);
    if (axes != (list.outcomes_by_step ? 4 : 3))
      table.refuse(R"(found {} axes, but rewards by next state are [next], or laid out like "transitions")", axes);
    next_rewards_ = entries_of(steps_of(table, 3, layout()), action_first_);
    require_same_actions(table, next_rewards_);
  }

  /// The row of an action that is not available is not read, since tools leave anything there.
  [[nodiscard]] bool is_available(int row) const {
    const auto is_given = [](const std::optional<Value>& entry) { return entry && entry->kind() != Kind::null; };
    if (!is_given(rows_[row])) return false;
    if (!next_rewards_.empty()) return is_given(next_rewards_[row]);
    for (std::size_t i = row % list.rewards.size(); i < list.rewards.size(); i += rows_.size()) {
      if (list.rewards[i]) return true;
    }
    return false;
  }

  [[nodiscard]] std::size_t most_outcomes() const {
    std::size_t count = rows_.size();
    for (const auto& row : rows_) {
      if (!row) continue;
      for (const Value entry : *row) count += entry.is_bare_zero() ? 0 : 1;
    }
    return count;
  }

  void read_outcomes(int row) {
    if (!is_available(row)) return;
    const ListedOutcome blank{
        .state = row % pairs() / list.actions, .action = row % list.actions, .step = row / pairs()};
    const std::size_t first = list.outcomes.size();
    read_row(*rows_[row], blank, [&] {
      bool has_bare_zero = false;
      unambiguous(*rows_[row]).for_each_in_row(list.states, [&](int next, Value entry) {
        // The zeros of a dense table are most of it, and one stands for all.
        if (entry.is_bare_zero() && std::exchange(has_bare_zero, true)) return;
        list.outcomes.emplace_back(blank.state, blank.action, next, number(entry), std::nullopt, false,
                                   entry.is_bare_number(), blank.step);
      });
      return next_rewards_.empty() || add_rewards(*next_rewards_[row], std::span(list.outcomes).subspan(first));
    });
  }

  /// False if the action is not available. A reward that the row leaves out is 0.
  [[nodiscard]] bool add_rewards(Value row, std::span<ListedOutcome> outcomes) const {
    const bool is_zero = std::ranges::all_of(outcomes, [](const ListedOutcome& o) { return o.probability.is_zero(); });
    for (ListedOutcome& outcome : outcomes) outcome.reward = 0;
    auto outcome = outcomes.begin();
    unambiguous(row).for_each_in_row(list.states, [&](int next, Value entry) {
      while (outcome != outcomes.end() && outcome->next < next) ++outcome;
      if (outcome != outcomes.end() && outcome->next == next && (is_zero || !outcome->probability.is_zero()))
        outcome->reward = reward(entry);
    });
    return std::ranges::all_of(outcomes, [](const ListedOutcome& o) { return o.reward.has_value(); });
  }

  void read_legend() {
    const auto names = [&](std::string_view key, int size, std::string_view thing) {
      std::vector<std::string> all;
      if (const auto given = root_.find(key)) {
        for (const Value name : given->list(size, thing)) all.emplace_back(name.string());
      }
      return all;
    };
    name_states(names("states", list.states, "state"));
    list.legend.actions = names("actions", list.actions, "action");
    const auto terminated = root_.find("terminated");
    if (!terminated) return;
    terminated->for_each_pair(list.states - 1, list.actions, [&](Value moves) {
      Law<Rational> law;
      for (const Value move : moves.object()) {
        const Count next = move.blame([&] { return parse_count(move.key(), -1, list.states - 2); });
        if (law.emplace_back(static_cast<int>(next), number(move)).probability < 0)
          move.refuse("the probability is negative");
      }
      list.legend.endings.push_back(merged(std::move(law)));
    });
  }

  Value root_;
  bool is_discounted_ = false;
  bool action_first_ = false;
  Entries rows_;
  Entries next_rewards_;  // like the rows, if the rewards depend on the next state
};

}  // namespace

OutcomeList read_fedq_model(Value root, bool is_discounted) { return ModelReader(root, is_discounted).read(); }

}  // namespace fedq
