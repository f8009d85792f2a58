#include "fedq/catalogue/least_c.hpp"

#include <atomic>
#include <numeric>
#include <ranges>

#include "fedq/claims/statistics.hpp"
#include "fedq/core/parallel.hpp"
#include "fedq/episodic/simulation.hpp"

namespace fedq::experiments {
namespace {

bool optimism_holds(const EpisodicMdp& mdp, const Settings& settings, const std::vector<double>& q_star,
                    std::uint64_t seed) {
  const Simulation<double> simulation(mdp, settings);
  const Count paths = paths_for_least_c(settings.delta);
  std::atomic<Count> failures = 0;
  const auto is_plausible = [&] { return claims::failure_rate_above(failures, paths) <= to_double(settings.delta); };
  in_parallel(paths, [&](Count path) {
    if (!is_plausible()) return;
    for (auto run = simulation.start(Random(seed, path)); !run.is_over();) {
      for (const Move& move : run.play_round() | std::views::join) {
        const int triple = mdp.shape.triple(move.from, run.policy()[move.from]);
        if (run.learner().q(triple) >= q_star[triple] + screening_margin) continue;
        ++failures;
        return;
      }
    }
  });
  return is_plausible();
}

}  // namespace

Count paths_for_least_c(const Rational& delta) { return claims::paths_within(delta, limits::paths) * 2; }

Rational least_optimistic_c(const EpisodicMdp& mdp, Settings settings, std::uint64_t seed) {
  std::vector<double> q_star;
  for (const Rational& q : solve(mdp).q) q_star.push_back(to_double(q));
  settings.c.reset();
  auto enough = ceil_of(resolve(mdp.shape, settings).c * 1000).convert_to<Count>();
  for (Count too_small = 0; enough - too_small > 1;) {
    const Count middle = std::midpoint(too_small, enough);
    settings.c = fraction(middle, 1000);
    (optimism_holds(mdp, settings, q_star, seed) ? enough : too_small) = middle;
  }
  return fraction(enough, 1000);
}

}  // namespace fedq::experiments
