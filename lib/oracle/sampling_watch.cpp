#include "sampling_rule.hpp"

// Whether the tests of the sampling rule have had the data to catch its slips.
namespace fedq::oracle {

// A learner with this slip would take another path, so the copy must win twice over.
void SamplingRule::look_for_sharing(const std::vector<Draws>& by_agent, bool in_order) {
  if (!findings_.blindness().is_open(*sharing_.slip) || !sharing_.is_due()) return;
  const auto pair = std::ranges::find_if(
      pairs_, [&](const Pair& each) { return !by_agent[each.first].empty() && !by_agent[each.second].empty(); });
  if (pair == pairs_.end()) return;
  const double enough = sharing_alarm() * sharing_alarm();
  bet_on_sharing(twins_, by_agent[pair->first], by_agent[pair->first], in_order, enough);
  if (twins_.wealth >= enough) findings_.blindness().expose(*sharing_.slip);
}

// With n draws from the transposed row, its log likelihood ratio to the model's is below x with a chance of at most
// exp(x / 2) overlap^n, by Chernoff. The mixture of `test_fit` is behind that ratio by less than k (1 + ln(n) / 2).
bool SamplingRule::would_show_transposing(int triple) {
  constexpr double chance_to_miss = 1e-6;
  const Shape& shape = model_.shape;
  const auto row_at = [&](int row, int state) {
    return row + (state - row / shape.actions % shape.states) * shape.actions;
  };
  if (columns_.empty()) {
    columns_.resize(rows_.size());
    for (int row = 0; row < std::ssize(rows_); ++row) {
      for (const auto& [state, probability] : model_.next(row)) columns_[row_at(row, state)] += probability;
    }
  }
  const int row = triple % static_cast<int>(rows_.size());
  if (columns_[row] == 0) return false;  // such a learner could not sample at all
  double overlap = 0;
  for (const auto& [state, probability] : model_.next(row)) {
    const int back = outcome_of({row_at(row, state), row / shape.actions % shape.states});
    if (back >= 0)
      overlap += std::sqrt(probability * model_.next(row_at(row, state))[back].probability / columns_[row]);
  }
  const auto draws = static_cast<double>(rows_[row].total);
  const double needed = misfit_alarm() + static_cast<double>(model_.next(row).size()) * (1 + std::log(draws) / 2);
  constexpr double rounding = 1e-12;
  return -draws * std::log(overlap + rounding) > needed / 2 - std::log(chance_to_miss);
}

}  // namespace fedq::oracle
