#include <cmath>

#include "fedq/episodic/simulation.hpp"

namespace fedq {

double forecast_seconds(const EpisodicMdp& mdp, const Parameters& parameters, Count most_rounds) {
  const double horizon = mdp.shape.horizon;
  const double agents = parameters.agents;
  const auto span = static_cast<double>(parameters.span());
  const double episodes = static_cast<double>(parameters.t0) / (agents * horizon);
  const double edges = mdp.edges_per_policy();

  // Each triple triggers about L times per e-fold of its visits, and M times as often while its threshold is small.
  const double exploring = mdp.shape.triples() * span * (agents / 4 + std::log1p(episodes / span) / 8);
  const Properties kept = parameters.properties();
  const double doublings =
      mdp.shape.triples() * (1 + parameters.byzantine() + std::log2(1 + agents)) * std::log2(1 + episodes);
  const double all_rounds = std::min(
      episodes, kept.doubling_trigger ? doublings : (kept.paper_trigger || !kept.paper_rate ? exploring : episodes));
  const double rounds = std::min(all_rounds, static_cast<double>(most_rounds));
  const double steps = agents * horizon * (rounds < all_rounds / 4 ? rounds : episodes);
  const double draws = std::min(steps, rounds * agents * edges * 10);
  const double switches = std::min(rounds, exploring);
  const double planning =
      kept.model_based ? rounds * edges * mdp.shape.actions * (kept.byzantine_robust ? agents : 1) : 0;
  const double seconds = draws * 1e-8 + rounds * agents * horizon * 2e-8 + switches * edges * 1e-9 + planning * 3e-9;
  if (const auto& stated = parameters.algorithm->seconds_per_round)
    return seconds + rounds * stated(mdp.shape, parameters.agents);
  return seconds;
}

}  // namespace fedq
