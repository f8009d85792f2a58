#pragma once

#include <compare>
#include <span>
#include <vector>

#include "fedq/mdp/model.hpp"

namespace fedq {

/// `count` moves from one cell to a cell of the next step. V is 0 after the last step, so samplers do not draw that
/// move: it goes to state 0 of step H + 1.
struct Move {
  int from = 0;
  int to = 0;
  Count count = 0;
  auto operator<=>(const Move&) const = default;
};

/// One agent's round. A move may be listed more than once.
using Moves = std::vector<Move>;

/// Every agent's round: all that a learner or a claim needs.
using Counts = std::vector<Moves>;

/// The visits to each cell at which an agent ends the round: one row for all agents, or one for each.
struct VisitLimits {
  std::span<const Count> table;
  int cells = 0;

  [[nodiscard]] std::span<const Count> of(int agent) const {
    return table.subspan(std::ssize(table) == cells ? 0 : static_cast<std::size_t>(agent) * cells, cells);
  }
};

/// Refuses a table of any other size.
VisitLimits checked_limits(std::span<const Count> table, int cells, int agents);

/// Lists each move once, in order of first appearance.
void merge_repeats(Moves& moves);

/// Lists each move once, in increasing order.
void sort_and_merge(Moves& moves);

Count episodes_of(const Moves& moves, const Shape& shape);

}  // namespace fedq
