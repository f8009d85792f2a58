#include "fedq/sampling/exhaustive.hpp"

#include "fedq/core/error.hpp"

namespace fedq {
namespace {

constexpr std::size_t most_outcomes = 200'000;

using Weighted = std::vector<std::pair<Moves, Rational>>;

Weighted episode_law(const EpisodicMdp& mdp, const Policy& policy) {
  const Shape shape = mdp.shape;
  Weighted episodes;
  for (const auto& [state, probability] : mdp.initial) episodes.push_back({{{state, shape.cells(), 1}}, probability});
  for (int step = 1; step < shape.horizon; ++step) {
    Weighted longer;
    for (const auto& [moves, chance] : episodes) {
      const int cell = moves.back().from;
      for (const auto& [state, probability] : mdp.next(shape.triple(cell, policy[cell]))) {
        Moves& next = longer.emplace_back(moves, chance * probability).first;
        next.back().to = shape.cell(step, state);
        next.push_back({shape.cell(step, state), shape.cells(), 1});
      }
      if (longer.size() > most_outcomes) refuse_not_tiny();
    }
    episodes = std::move(longer);
  }
  return episodes;
}

bool reaches_limit(const Moves& sorted, std::span<const Count> limits) {
  int cell = -1;
  Count visits = 0;
  return std::ranges::any_of(sorted, [&](const Move& move) {
    visits = (std::exchange(cell, move.from) == move.from ? visits : 0) + move.count;
    return visits >= limits[cell];
  });
}

}  // namespace

void refuse_not_tiny() {
  refuse("this case has too many sample paths to enumerate; lower `episodes` or `agents`, or use `sampler` leap");
}

std::map<Counts, Rational> round_law(const EpisodicMdp& mdp, const Policy& policy, std::span<const Count> limits,
                                     int agents) {
  validate_sizes(mdp);
  validate(policy, mdp.shape);
  checked_agents(agents, mdp.shape.cells());
  const VisitLimits by_agent = checked_limits(limits, mdp.shape.cells(), agents);
  const Weighted episodes = episode_law(mdp, policy);
  std::map<Counts, Rational> ended;
  std::map<Counts, Rational> open{{Counts(agents), 1}};
  for (std::size_t work = 0; !open.empty();) {
    for (int agent = 0; agent < agents; ++agent) {
      work += open.size() * episodes.size() * agents;
      if (work > most_outcomes) refuse_not_tiny();
      for (const auto& [counts, chance] : std::exchange(open, {})) {
        for (const auto& [episode, probability] : episodes) {
          Counts longer = counts;
          longer[agent].insert(longer[agent].end(), episode.begin(), episode.end());
          sort_and_merge(longer[agent]);
          const bool ends = agent + 1 == agents && std::ranges::any_of(longer, [&](const Moves& own) {
                              return reaches_limit(own, by_agent.of(static_cast<int>(&own - longer.data())));
                            });
          (ends ? ended : open)[std::move(longer)] += chance * probability;
        }
      }
    }
  }
  return ended;
}

}  // namespace fedq
