#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <numeric>

#include "fedq/sampling/variates.hpp"

namespace fedq {
namespace {

constexpr Count few_items = 24;

/// Moves `items` uniformly chosen items of `pool`, which holds `total`, to `out`.
void move_singly(std::span<Count> pool, Count total, Count items, std::span<Count> out, Random& random) {
  for (; items > 0; --items) {
    const Count position = random.below(total--);
    std::size_t colour = 0;
    Count passed = 0;
    for (const Count size : pool) colour += static_cast<std::size_t>((passed += size) <= position);
    --pool[colour];
    ++out[colour];
  }
}

}  // namespace

// Mark each undecided item with probability wanted / total. If too few are marked they are all taken; if too many,
// the unmarked are all left. Either way about sqrt(wanted) items remain to be settled.
void take_from_urn(std::span<Count> urn, Count wanted, std::span<Count> taken, Random& random) {
  const std::size_t colours = urn.size();
  boost::container::small_vector<Count, 64> scratch(2 * colours);
  const std::span pool(scratch.data(), colours);
  const std::span marked(scratch.data() + colours, colours);
  std::ranges::swap_ranges(urn, pool);
  std::ranges::fill(taken, 0);
  Count total = std::reduce(pool.begin(), pool.end());
  while (colours > 1 && std::min(wanted, total - wanted) > few_items) {
    const Coin coin(wanted, total);
    Count marks = 0;
    for (std::size_t i = 0; i < colours; ++i) marks += marked[i] = coin.heads(pool[i], random);
    const bool too_few = marks <= wanted;
    for (std::size_t i = 0; i < colours; ++i) {
      const Count settled = too_few ? marked[i] : pool[i] - marked[i];
      (too_few ? taken : urn)[i] += settled;
      pool[i] -= settled;
    }
    wanted -= too_few ? marks : 0;
    total = too_few ? total - marks : marks;
  }
  if (colours == 1) {
    taken[0] = wanted;
    urn[0] = total - wanted;
    return;
  }
  const bool take_few = 2 * wanted <= total;
  move_singly(pool, total, take_few ? wanted : total - wanted, take_few ? taken : urn, random);
  for (std::size_t i = 0; i < colours; ++i) (take_few ? urn : taken)[i] += pool[i];
}

}  // namespace fedq
