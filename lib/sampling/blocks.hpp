#pragma once

#include "round_state.hpp"

namespace fedq {

/// Draws and divides blocks of episodes. A block is known only by its moves, listed step by step and cell by cell.
class Blocks {
 public:
  explicit Blocks(RoundState& round) : round_(round), arrived_(round.shape.cells() + 1) {}

  /// Appends a block of `episodes`: a multinomial for the starts, then one for each cell that was reached.
  void draw(Count episodes, std::span<const int> reachable, Moves& out) {
    const Kernel& kernel = round_.kernel;
    const Shape shape = round_.shape;
    kernel.draw_many(kernel.start(), episodes, round_.random, [&](int state, Count n) { arrived_[state] += n; });
    int next_step = 0;
    for (const int cell : reachable) {
      if (cell >= next_step) next_step += shape.states;
      const Count visits = std::exchange(arrived_[cell], 0);
      if (visits == 0) continue;
      if (next_step == shape.cells()) {
        out.emplace_back(cell, next_step, visits);
        continue;
      }
      kernel.draw_many(round_.row(cell), visits, round_.random, [&](int state, Count n) {
        arrived_[next_step + state] += n;
        out.emplace_back(cell, next_step + state, n);
      });
    }
  }

  /// Moves the first `episodes` of `block` to the end of `head`. Given a block's counts its episodes are
  /// exchangeable, so the head's moves out of each cell are a hypergeometric draw from the block's.
  void split(Moves& block, Count episodes, Moves& head) {
    const int states = round_.shape.states;
    for (auto group = block.begin(); group != block.end();) {
      const int cell = group->from;
      const bool first_step = cell < states;  // which is drawn as one urn, start states and all
      const auto end = std::find_if(group, block.end(),
                                    [&](const Move& m) { return first_step ? m.from >= states : m.from != cell; });
      const Count wanted = first_step ? episodes : std::exchange(arrived_[cell], 0);
      if (wanted > 0) take({group, end}, wanted, head);
      group = end;
    }
    arrived_.back() = 0;
    std::erase_if(block, [](const Move& move) { return move.count == 0; });
  }

 private:
  void take(std::span<Move> group, Count wanted, Moves& head) {
    const std::size_t size = group.size();
    if (scratch_.size() < 2 * size) scratch_.resize(2 * size);
    const std::span urn(scratch_.data(), size);
    const std::span taken(scratch_.data() + size, size);
    std::ranges::transform(group, urn.begin(), &Move::count);
    take_from_urn(urn, wanted, taken, round_.random);
    for (std::size_t i = 0; i < size; ++i) {
      group[i].count = urn[i];
      arrived_[group[i].to] += taken[i];
      if (taken[i] > 0) head.emplace_back(group[i].from, group[i].to, taken[i]);
    }
  }

  RoundState& round_;
  std::vector<Count> arrived_;  // by cell; all 0 between calls
  std::vector<Count> scratch_;
};

}  // namespace fedq
