#pragma once

#include <span>
#include <vector>

#include "fedq/sampling/counts.hpp"

namespace fedq {

/// What an agent sends about one cell that it visited.
template <Scalar Number>
struct CellReport {
  int cell = 0;
  Count visits = 0;     // n^{m,k}
  Number reward{};      // r
  Number value_sum{};   // v^{m,k}
  Number square_sum{};  // n^{m,k} mu^{m,k}, for Bernstein

  /// Counts `count` moves to a cell of this value.
  void add(Count count, const Number& value, bool with_square) {
    const Number sum = Number(count) * value;
    visits += count;
    value_sum += sum;
    if (with_square) square_sum += sum * value;
  }
};

/// Algorithms 2 and 4, from line 6 on; the sampler has played the episodes. One object serves each agent in turn.
template <Scalar Number>
class Agent {
 public:
  Agent(const Tables<Number>& mdp, bool sends_squares)
      : mdp_(&mdp), sends_squares_(sends_squares), position_(mdp.shape.cells()), reports_(mdp.shape.cells()) {}

  /// The result lasts until the next call.
  std::span<const CellReport<Number>> report(std::span<const Move> moves, const Policy& policy,
                                             const std::vector<Number>& values) {
    int used = 0;
    for (const auto& [cell, next, count] : moves) {
      int& position = position_[cell];
      if (position >= used || reports_[position].cell != cell) {
        position = used++;
        reports_[position] = {.cell = cell, .reward = mdp_->reward(mdp_->shape.triple(cell, policy[cell]))};
      }
      reports_[position].add(count, values[next], sends_squares_);
    }
    return std::span(reports_).first(used);
  }

 private:
  const Tables<Number>* mdp_;  // for its rewards only
  bool sends_squares_;
  std::vector<int> position_;
  std::vector<CellReport<Number>> reports_;
};

}  // namespace fedq
