#include "fedq/sampling/counts.hpp"

#include <algorithm>
#include <bit>

#include "fedq/core/error.hpp"

namespace fedq {

VisitLimits checked_limits(std::span<const Count> table, int cells, int agents) {
  if (std::ssize(table) != cells && std::ssize(table) != Count{agents} * cells)
    refuse("a round needs a limit for each of {} cells, or for each agent and cell", cells);
  return {table, cells};
}

void merge_repeats(Moves& moves) {
  const std::size_t slots = std::bit_ceil(2 * moves.size() + 2);
  const int shift = 64 - std::countr_zero(slots);
  std::vector<int> positions(slots, -1);  // an open-addressed index into the merged front of the list
  int kept = 0;
  for (const Move move : moves) {
    const std::uint64_t key = static_cast<std::uint64_t>(move.from) << 32 | static_cast<std::uint64_t>(move.to);
    std::size_t slot = key * 0x9e3779b97f4a7c15 >> shift;
    while (positions[slot] >= 0 && (moves[positions[slot]].from != move.from || moves[positions[slot]].to != move.to)) {
      slot = (slot + 1) & (slots - 1);
    }
    if (positions[slot] >= 0) {
      moves[positions[slot]].count += move.count;
    } else {
      positions[slot] = kept;
      moves[kept++] = move;
    }
  }
  moves.resize(kept);
}

void sort_and_merge(Moves& moves) {
  merge_repeats(moves);
  std::ranges::sort(moves);
}

Count episodes_of(const Moves& moves, const Shape& shape) {
  Count episodes = 0;
  for (const Move& move : moves) episodes += move.from < shape.states ? move.count : 0;
  return episodes;
}

}  // namespace fedq
