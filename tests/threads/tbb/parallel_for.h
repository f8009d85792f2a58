#pragma once

#include <concepts>
#include <thread>
#include <vector>

// Stands in for oneTBB under ThreadSanitizer, which cannot see how libtbb orders memory. Its threads share nothing of
// their own, so no accident of scheduling can hide a race between two pieces of work.
namespace tbb {

struct simple_partitioner {};  // NOLINT(readability-identifier-naming): the name is oneTBB's

template <std::integral Index>
void parallel_for(Index first, Index end, const std::invocable<Index> auto& work, simple_partitioner /*unused*/) {
  constexpr Index threads = 4;
  std::vector<std::jthread> running;
  for (Index start = first; start < first + threads; ++start) {
    running.emplace_back([&, start] {
      for (Index i = start; i < end; i += threads) work(i);
    });
  }
}

}  // namespace tbb
