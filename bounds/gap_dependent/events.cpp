#include "fedq/catalogue/events.hpp"

#include "fedq/catalogue/constants.hpp"
#include "fedq/catalogue/reach.hpp"
#include "fedq/catalogue/weights.hpp"

namespace fedq::claims {
namespace {

/// |count - mean| <= sqrt(24 mean iota) + 9 iota, for a count of at most `trials`.
void concentrates(Count count, const Real& mean, Count trials, const Real& iota, Judge& judge) {
  const auto [low, high] = mean.bracket();
  const auto seen = static_cast<double>(count);
  const double least_iota = iota.bracket().low;
  if (judge.is_slack(std::max(seen - low, high - seen),
                     std::sqrt(24 * std::max(0.0, low) * least_iota) + 9 * least_iota))
    return;
  judge.sides("|visits - mu|", "sqrt(24 mu iota) + 9 iota")
      .at_most(abs(count - mean), sqrt(24 * mean * iota) + 9 * iota, greater(mean, trials - mean));
}

}  // namespace

void noise_is_small(const Path& path, Judge& judge) { bound_noise(path, path.shared<Constants>().noise_scale, judge); }

void bound_noise(const Path& path, const Real& scale, Judge& judge) {
  const auto& noise = path.shared<Unrolled>().noise;
  const auto& ranges = path.shared<NoiseRange>();
  for (const Block& block : path.blocks) {
    if (block.step + 1 == path.facts->shape.horizon) continue;  // V is 0 after the last step
    judge.at(block)
        .sides("the noise |Z_t|", "c*(H) sqrt(H^3 iota / t)")
        .at_most(abs(noise[path.index_of(block)]), scale / sqrt(path.facts->lift(block.after())), ranges[block.triple]);
  }
}

void is_optimistic(const Path& path, Judge& judge) {
  const Facts& facts = *path.facts;
  // Q - Q* = carried + beta_t + Z_t. Q* / Q tends to 1 whatever the bonus, so the ratio is -Z_t / (carried + beta_t).
  const auto judge_entry = [&](const Place& place, std::string_view part, const Real& best, const Real& entry,
                               const Real& noise) {
    judge.at(place).part(part).sides("the downward noise -Z_t", "the bonus and carried error that cover it");
    if (!shows_noise(facts) && certainly(best > 0))
      return judge.sides("the optimal value", "the learner's").at_most(best, entry);
    certainly(best > 0) ? judge.at_most_from(best + noise, best, entry)
                        : judge.require(best <= entry, "0 <= the entry");  // any bonus does
  };
  auto value = path.v_revisions.begin();
  const auto judge_values_before = [&](Count round) {
    for (; value != path.v_revisions.end() && value->round < round; ++value) {
      if (!certainly(value->value >= facts.H))
        judge_entry(facts.shape.place_of_cell(value->index, value->round), "V* <= V",
                    value->value.is_exact() ? Real(facts.solution->v[value->index]) : facts.v_star[value->index],
                    value->value, 0);
    }
  };
  auto& noise = judge.running<ByTriple<Real>>("Z_t", path);
  const Unrolled* unrolled = shows_noise(facts) ? &path.shared<Unrolled>() : nullptr;
  auto block = path.blocks.begin();
  const auto take_noise_through = [&](Count round) {
    for (; unrolled != nullptr && block != path.blocks.end() && block->round <= round; ++block)
      noise[block->triple] = unrolled->noise[path.index_of(*block)];
  };
  for (const auto& [round, triple, q] : path.q_revisions) {
    take_noise_through(round);
    judge_values_before(round);
    judge_entry(facts.shape.place_of_triple(triple, round), "Q* <= Q", facts.q_star[triple], q, noise[triple]);
  }
  judge_values_before(limits::steps);
  take_noise_through(limits::steps);
  const bool has_moved = judge.running<bool>("Q has moved") |= !path.q_revisions.empty();
  if (!path.ends_here) return;
  if (!has_moved) return judge.skip(facts.simulated ? "Q stayed at H" : "the trace logs no Q");
  if (facts.every_table) return;
  const std::string seen =
      fmt::format("the {} of {} rounds that log Q", path.length() - path.unlogged_rounds, path.length());
  if (2 * path.unlogged_rounds <= path.length()) return judge.only("in " + seen);
  judge.test(Truth::unknown);
  judge.skip("nothing is known but " + seen);
}

void for_each_deviation_total(const Path& path, Judge& judge,
                              const std::function<void(const Round&, int, const Real&, Count)>& take) {
  const Shape shape = path.facts->shape;
  const Policy& best = path.facts->solution->policy;
  auto& expected = judge.running<std::vector<Real>>("expected departures", shape.horizon);
  auto& seen = judge.running<std::vector<Count>>("departures", shape.horizon);
  for (const Round& round : path.rounds) {
    const Policy& policy = path.policies[round.policy];
    const std::vector<Real>& reach = path.occupancy(round);
    for (const Block& block : path.blocks_of(round))
      seen[block.step] += block.action == best[block.cell] ? 0 : block.visits;
    for (int step = 0; step < shape.horizon; ++step) {
      Real chance;
      for (int cell = shape.cell(step, 0); cell < shape.cell(step + 1, 0); ++cell) {
        if (policy[cell] != best[cell]) chance += reach[cell];
      }
      take(round, step, expected[step] += chance * round.episodes, seen[step]);
    }
  }
}

void for_each_visit_total(const Path& path, Judge& judge,
                          const std::function<void(const Round&, int, const Real&, Count, Count)>& take) {
  const int cells = path.facts->shape.cells();
  auto& expected = judge.running<std::vector<Real>>("expected visits", cells);
  auto& seen = judge.running<std::vector<Count>>("visits", cells);
  auto& seen_optimal = judge.running<std::vector<Count>>("optimal visits", cells);
  for (const Round& round : path.rounds) {
    const std::vector<Real>& reach = path.occupancy(round);
    for (const Block& block : path.blocks_of(round)) {
      seen[block.cell] += block.visits;
      seen_optimal[block.cell] += path.facts->is_optimal(block.triple) ? block.visits : 0;
    }
    const Real episodes = path.facts->lift(round.episodes);
    for (int cell = 0; cell < cells; ++cell)
      take(round, cell, expected[cell] += reach[cell] * episodes, seen[cell], seen_optimal[cell]);
  }
}

void deviations_are_seen(const Path& path, Judge& judge) {
  const Real slack = 2 * path.facts->paper_iota;
  for_each_deviation_total(path, judge, [&](const Round& round, int step, const Real& expected, Count seen) {
    judge.at({.round = round.round, .step = step})
        .sides("the expected departures from pi*", "3 times those seen, plus 2 iota")
        .at_most(expected, 3 * Real(seen) + slack, round.total_episodes);
  });
}

void total_visits_concentrate(const Path& path, Judge& judge) {
  for_each_visit_total(path, judge, [&](const Round& round, int cell, const Real& expected, Count seen, Count) {
    concentrates(seen, expected, round.total_episodes, path.facts->paper_iota,
                 judge.at(path.facts->shape.place_of_cell(cell, round.round)));
  });
}

// Of the agents' counts in a cell, only the least and the greatest can be furthest from the mean.
void agent_visits_concentrate(const Path& path, Judge& judge) {
  const Facts& facts = *path.facts;
  const Real& iota = path.shared<Constants>().iota_prime;
  std::vector<Count> own(facts.parameters.agents);
  for (const Round& round : path.rounds) {
    const Count episodes = round.episodes / facts.parameters.agents;
    if (certainly(episodes <= 9 * iota)) continue;  // no count can be further than that from its mean
    const std::vector<Real>& reach = path.occupancy(round);
    auto blocks = path.blocks_of(round);
    for (int cell = 0; cell < facts.shape.cells(); ++cell) {
      std::ranges::fill(own, 0);
      if (!blocks.empty() && blocks.front().cell == cell) {
        for (const Visits& visits : path.visits_of(blocks.front())) own[visits.agent] += visits.count;
        blocks = blocks.subspan(1);
      }
      const auto [least, most] = std::ranges::minmax(own);
      judge.at(facts.shape.place_of_cell(cell, round.round));
      for (const Count count : {least, most}) concentrates(count, episodes * reach[cell], episodes, iota, judge);
    }
  }
}

}  // namespace fedq::claims
