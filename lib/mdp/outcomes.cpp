#include "fedq/mdp/outcomes.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "draft.hpp"
#include "fraction_sum.hpp"
#include "rounding.hpp"

namespace fedq {
namespace {

class ModelBuilder {
 public:
  explicit ModelBuilder(OutcomeList list) : list_(std::move(list)) {}

  LoadedMdp build(const ModelOptions& options) {
    named(list_.name, [&] { measure(); });
    add_rows();
    list_.outcomes = std::vector<ListedOutcome>();
    return named(list_.name, [&] {
      add_rewards();
      add_start_law();
      if (has_endings_) add_end_state();
      mark_unavailable();
      validate_legend(tables_);
      if (rewards_vary_) notes_.emplace_back("rewards that depend on the next state count by their mean");
      mender_.report(notes_);
      return finish({std::move(tables_), list_.steps.has_value(), list_.horizon, list_.discount, std::move(notes_)},
                    options);
    });
  }

 private:
  [[nodiscard]] int row_of(const ListedOutcome& outcome) const {
    return own_.triple(own_.cell(outcome.step, outcome.state), outcome.action);
  }

  void measure() {
    Count states = list_.states;
    Count actions = list_.actions;
    for (const ListedOutcome& outcome : list_.outcomes) {
      if (list_.states == 0) states = std::max(states, Count{1} + std::max(outcome.state, outcome.next));
      if (list_.actions == 0) actions = std::max(actions, Count{1} + outcome.action);
      has_endings_ |= outcome.terminated && !outcome.probability.is_zero();
    }
    own_ = checked_shape(list_.steps.value_or(1), states, actions);
    const auto is_below = [](int index, int size) { return index >= 0 && index < size; };
    for (const ListedOutcome& o : list_.outcomes) {
      if (!is_below(o.step, list_.outcomes_by_step ? own_.horizon : 1) || !is_below(o.state, own_.states) ||
          !is_below(o.action, own_.actions) || !(is_below(o.next, own_.states) || (o.terminated && o.next == -1))) {
        refuse("the outcome from state {} by action {} to state {} at step {} is outside the model", o.state, o.action,
               o.next, o.step);
      }
    }
    const auto rewards = std::ssize(list_.rewards);
    if (rewards != 0 && rewards != own_.pairs() && rewards != own_.triples())
      refuse("there are {} rewards, not {} or, with a step axis, {}", rewards, own_.pairs(), own_.triples());
    if (has_endings_ && (list_.steps || list_.legend.has_end_state()))
      refuse("a model with a step axis, or with an end state already, cannot have terminated moves");
    tables_ = {.shape = own_, .legend = std::move(list_.legend)};
    tables_.transitions.resize(list_.outcomes_by_step ? own_.triples() : own_.pairs());
    means_.resize(tables_.transitions.size());
    if (has_endings_) tables_.legend.endings.resize(own_.pairs());
  }

  void add_rows() {
    std::vector<std::size_t> order(list_.outcomes.size());
    std::iota(order.begin(), order.end(), 0);
    const auto row = [&](std::size_t i) { return row_of(list_.outcomes[i]); };
    if (!std::ranges::is_sorted(order, {}, row))
      std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(row(i), i); });
    for (auto first = order.begin(); first != order.end();) {
      const auto last = std::find_if(first, order.end(), [&](std::size_t i) { return row(i) != row(*first); });
      try {
        add_row(row(*first), {first, last});
      } catch (const InputError& error) {
        refuse("{}: {}", list_.place_of ? list_.place_of(*first) : list_.name, error.what());
      }
      first = last;
    }
  }

  void add_row(int row, std::span<const std::size_t> indices) {
    Law<Rational> listed;
    listed.reserve(indices.size());
    bool rounded = false;
    for (const std::size_t i : indices) {
      listed.emplace_back(list_.outcomes[i].next, std::move(list_.outcomes[i].probability));
      rounded |= list_.outcomes[i].rounded;
    }
    mender_.mend(listed, rounded, list_.outcomes_by_step ? own_.place_of_triple(row) : own_.place_of_pair(row));
    Law<Rational> endings;
    std::optional<FractionSum> mean;
    const std::optional<Rational>* first_reward = nullptr;
    for (std::size_t j = 0; j < listed.size(); ++j) {
      const ListedOutcome& outcome = list_.outcomes[indices[j]];
      if (listed[j].probability.is_zero()) continue;
      if (outcome.reward) {
        if (!mean) mean.emplace();
        mean->add_product(listed[j].probability, *outcome.reward);
      }
      if (first_reward == nullptr) first_reward = &outcome.reward;
      rewards_vary_ = rewards_vary_ || outcome.reward != *first_reward;
      if (!outcome.terminated) continue;
      endings.push_back(listed[j]);
      listed[j].state = own_.states;
    }
    if (mean) means_[row] = mean->total();
    if (!endings.empty()) tables_.legend.endings[row] = merged(std::move(endings));
    tables_.transitions[row] = merged(std::move(listed));
  }

  void add_rewards() {
    const bool has_means = std::ranges::any_of(means_, [](const auto& mean) { return mean.has_value(); });
    const std::size_t given = list_.rewards.size();
    tables_.rewards.resize(has_means || given == 0 ? std::max(given, means_.size()) : given);
    for (std::size_t i = 0; i < tables_.rewards.size(); ++i) {
      if (given > 0) tables_.rewards[i] = list_.rewards[i % given].value_or(0);
      if (const auto& mean = means_[i % means_.size()]) tables_.rewards[i] += *mean;
    }
  }

  void add_start_law() {
    if (!list_.initial) return;
    for (const auto& [state, probability] : *list_.initial) {
      if (state < 0 || state >= own_.states) refuse("the start law names state {}, which is outside the model", state);
    }
    mender_.mend(*list_.initial, list_.initial_is_rounded, {});
    tables_.initial = merged(std::move(*list_.initial));
  }

  void add_end_state() {
    tables_.shape = checked_shape(1, own_.states + 1, own_.actions);
    tables_.rewards.resize(tables_.shape.pairs());
    tables_.transitions.resize(tables_.shape.pairs(), {{own_.states, 1}});
    if (!list_.rewards.empty()) list_.rewards.resize(tables_.shape.pairs(), Rational(0));
    if (std::vector<std::string>& names = tables_.legend.states; !names.empty()) {
      std::string name = "end";
      while (std::ranges::count(names, name) > 0) name += '\'';
      names.push_back(name);
    }
    notes_.push_back(fmt::format("terminated moves lead to the added state {}, which absorbs", own_.states));
  }

  void mark_unavailable() {
    const std::size_t given = list_.rewards.size();
    std::vector<bool> available(std::max(given, tables_.transitions.size()));
    for (std::size_t i = 0; i < available.size(); ++i)
      available[i] = !tables_.next(static_cast<int>(i)).empty() && (given == 0 || list_.rewards[i % given]);
    restrict_actions(tables_, available);
    if (const auto missing = std::count(available.begin(), available.end(), false); missing > 0)
      notes_.push_back(fmt::format("actions that a state does not have: {}", missing));
  }

  OutcomeList list_;
  Shape own_;  // without an added state
  Tables<Rational> tables_;
  std::vector<std::optional<Rational>> means_;  // of the outcomes' rewards, by row
  RowMender mender_;
  std::vector<std::string> notes_;
  bool has_endings_ = false;
  bool rewards_vary_ = false;
};

}  // namespace

LoadedMdp build_mdp(OutcomeList list, const ModelOptions& options) {
  return ModelBuilder(std::move(list)).build(options);
}

}  // namespace fedq
