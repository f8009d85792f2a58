#include "fedq/number/text.hpp"
#include "reader.hpp"

namespace fedq {
namespace {

using json::Kind;
using json::Value;

/// The number of axes, read along the first entries. An object is a row, and so the last axis.
int axes_of(Value table) {
  if (table.kind() == Kind::list) return 1 + axes_of(table.filled_list().begin());
  return table.kind() == Kind::object ? 1 : 0;
}

class ModelReader {
 public:
  explicit ModelReader(Value root) : root_(root) {}

  Draft read() {
    root_.allow_only({"format", "name", "comment", "horizon", "discount", "initial", "axes", "rewards", "transitions"});
    if (const auto format = root_.find("format"); format && format->string() != "fedq-mdp/1") {
      format->refuse(R"(unknown format {}; this release reads "fedq-mdp/1")", quote(format->string()));
    }
    read_duration(root_, draft_);
    const bool action_first = is_action_first();
    read_rewards(root_.at("rewards"), action_first);
    read_transitions(root_.at("transitions"), action_first);
    const auto initial = root_.find("initial");
    draft_.tables.initial = initial ? numbers_.row(*initial, shape().states, {}) : uniform_law(shape().states);
    numbers_.report(draft_.notes);
    return std::move(draft_);
  }

 private:
  Shape& shape() { return draft_.tables.shape; }

  [[nodiscard]] bool is_action_first() const {
    const auto axes = root_.find("axes");
    if (!axes) return false;
    std::string order(axes->string());
    std::erase(order, ' ');
    if (order != "action,state,next" && order != "state,action,next") {
      axes->refuse(R"(the axes must be "state,action,next" or "action,state,next")");
    }
    return order.starts_with("action");
  }

  /// The table of each step, or the one table of a stationary model.
  std::vector<Value> steps_of(Value table, int axes, std::string_view layout) {
    const int found = axes_of(table.list());
    if (found == axes) return {table};
    if (found != axes + 1) table.refuse("found {} axes, but the layout is {}, after an optional [step]", found, layout);
    if (draft_.discount) table.refuse("found a step axis before {}, which a discounted model cannot have", layout);
    if (!draft_.has_step_axis) shape().horizon = draft_.horizon.value_or(table.size());
    draft_.has_step_axis = true;
    std::vector<Value> steps;
    for (const Value step : table.list(shape().horizon, "step")) steps.push_back(step);
    return steps;
  }

  void read_rewards(Value table, bool action_first) {
    const std::vector<Value> steps = steps_of(table, 2, "[state][action]");
    if (action_first && draft_.has_step_axis) {
      table.refuse(R"(with "axes": "action,state,next", rewards must be [state][action])");
    }
    const Value first = steps.front();
    shape() = table.blame([&] { return checked_shape(shape().horizon, first.size(), first.begin().size()); });
    for (const Value step : steps) {
      step.for_each_pair(shape().states, shape().actions,
                         [&](Value reward) { draft_.tables.rewards.push_back(ModelNumbers::number(reward)); });
    }
  }

  void read_transitions(Value table, bool action_first) {
    const auto steps = steps_of(table, 3, action_first ? "[action][state][next]" : "[state][action][next]");
    struct Axis {
      int size;
      int stride;
      std::string_view name;
    };
    Axis outer{shape().states, shape().actions, "state"};
    Axis inner{shape().actions, 1, "action"};
    if (action_first) std::swap(outer, inner);
    auto& transitions = draft_.tables.transitions;
    for (const Value step : steps) {
      auto group_start = static_cast<int>(transitions.size());
      transitions.resize(transitions.size() + shape().pairs());
      for (const Value group : step.list(outer.size, outer.name)) {
        int triple = std::exchange(group_start, group_start + outer.stride);
        for (const Value row : group.list(inner.size, inner.name)) {
          transitions[triple] = numbers_.row(row, shape().states, shape().place_of_triple(triple));
          triple += inner.stride;
        }
      }
    }
  }

  Value root_;
  Draft draft_;
  ModelNumbers numbers_;
};

}  // namespace

void read_duration(Value root, Draft& draft) {
  const auto horizon = root.find("horizon");
  const auto discount = root.find("discount");
  if (horizon && discount) root.refuse(R"(give one of "horizon" and "discount", not both)");
  if (horizon) draft.horizon = static_cast<int>(horizon->count(1, limits::horizon));
  if (discount) draft.discount = ModelNumbers::number(*discount);
}

Draft read_fedq_model(Value root) { return ModelReader(root).read(); }

}  // namespace fedq
