#include "fedq/claims/case.hpp"
#include "fedq/claims/ladder.hpp"

namespace fedq::claims {
namespace {

constexpr Count many_samples = 1'000'000'000;

/// A paying state that leaks into a dead one with probability 1 - gamma: the values are then as far apart, and a sample
/// as noisy, as they can be together.
DiscountedMdp leak(Count effective_horizon) {
  const Rational rate = fraction(1, effective_horizon);
  return {{{1, 2, 1}, {{0, 1}}, {1, 0}, {{{0, 1 - rate}, {1, rate}}, {{1, 1}}}}, 1 - rate};
}

RobustCase rung(Count agents, Count byzantine, Count buckets, Count samples = many_samples,
                Count effective_horizon = 2) {
  return {.mdp = leak(effective_horizon),
          .settings = {.agents = static_cast<int>(agents),
                       .samples = samples,
                       .byzantine = static_cast<int>(byzantine),
                       .buckets = static_cast<int>(buckets),
                       .delta = fraction(1, 1'000'000)},
          .paths = byzantine == 0 ? 200 : 60};
}

}  // namespace

std::vector<std::vector<AnyCase>> robust_fed_q_ladders() {
  const auto lengths = {Count{10'000}, Count{1'000'000}, Count{100'000'000}, Count{10'000'000'000}};
  const auto horizons = {Count{2}, Count{4}, Count{12}, Count{36}};
  return {
      ladder({"honest-agents", "M"}, {5, 40, 320}, [](Count m) { return rung(m, 0, 5); }),
      ladder({"honest-samples", "T"}, lengths, [](Count t) { return rung(5, 0, 5, t); }),
      ladder({"honest-discount", "1/(1-gamma)"}, horizons, [](Count h) { return rung(5, 0, 1, many_samples, h); }),
      ladder({"attacked-agents", "M"}, {8, 64, 512}, [](Count m) { return rung(m, 2, 8); }),
      ladder({"two-fifths", "M"}, {10, 50, 250}, [](Count m) { return rung(m, 2 * m / 5, m); }),
      ladder({"attacked-samples", "T"}, lengths, [](Count t) { return rung(10, 4, 10, t); }),
      ladder({"byzantine", "B"}, {1, 4, 16, 64}, [](Count b) { return rung(256, b, 4 * b); }),
      ladder({"attacked-discount", "1/(1-gamma)"}, horizons, [](Count h) { return rung(8, 2, 8, many_samples, h); })};
}

}  // namespace fedq::claims
