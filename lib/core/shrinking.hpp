#pragma once

#include <algorithm>
#include <concepts>
#include <vector>

#include "fedq/core/limits.hpp"

namespace fedq {

/// 1, half and one less, as far as they are smaller.
inline std::vector<Count> smaller_counts(Count count) {
  std::vector<Count> counts{1, count / 2, count - 1};
  std::erase_if(
      counts, [&](Count smaller) { return smaller < 1 || smaller >= count || (smaller > 8 && smaller + 1 == count); });
  counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
  return counts;
}

/// Tries what is `simpler()` than the best so far, until none `improves` on it, which makes that one the best. Going on
/// from the place of the last success, and not from the start, keeps this linear in the size of a model.
template <std::invocable Simpler>
void descend(Simpler simpler,
             std::predicate<std::ranges::range_reference_t<std::invoke_result_t<Simpler>>> auto improves,
             std::predicate auto may_go_on) {
  auto candidates = simpler();
  for (std::size_t next = 0, misses = 0; misses < candidates.size() && may_go_on();) {
    next %= candidates.size();
    if (improves(candidates[next])) {
      candidates = simpler();
      misses = 0;
    } else {
      ++next;
      ++misses;
    }
  }
}

}  // namespace fedq
