#include "budget.hpp"

#include "fedq/claims/check.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/robust/simulation.hpp"

namespace fedq::claims {
namespace {

constexpr Count work_per_exact_path = 800'000;
/// The work of a stepped path grows with its length, so it would fill any budget, and leave none for other paths.
constexpr Count stepped_paths_per_budget = 32;

struct Pilot {
  Count work = 0;
  Count episodes = 0;  // per agent
};

/// Plays the start of a path, and records nothing.
Pilot pilot(const Case& of, Count most_work, Count most_rounds) {
  const Kernel kernel(of.mdp);
  const auto learner = learner_maker<double>(of.mdp, resolve(of.mdp.shape, of.settings))();
  std::vector<Count> last_visit(of.mdp.shape.cells(), -1);
  const auto sampler = is_stepped(of) ? step_sampler(kernel, of.settings.agents, Random(0), schedule_of(of))
                                      : leap_sampler(kernel, of.settings.agents, Random(0));
  Count total = 0;
  Pilot played;
  for (Count round = 0; round < most_rounds && played.work < most_work && played.episodes < of.settings.episodes;
       ++round) {
    const Broadcast broadcast = learner->broadcast();
    const Counts& counts = sampler->play(broadcast.policy, broadcast.limits);
    learner->learn(counts);
    Count visited = 0;
    Count episodes = 0;
    for (const Moves& moves : counts) {
      episodes += episodes_of(moves, of.mdp.shape);
      for (const Move& move : moves) visited += std::exchange(last_visit[move.from], round) == round ? 0 : 1;
    }
    played.work += work_of_round(of.mdp, of.settings.agents, visited, broadcast.changed_steps != 0) +
                   work_of_episodes(of, episodes);
    total += episodes;
    played.episodes = total / of.settings.agents;
  }
  return played;
}

Count two_digits_of(Count count) { return count < 100 ? count : 10 * two_digits_of(count / 10); }

}  // namespace

// Some claims look at each agent in each cell, and most at each visited triple. A new policy needs its values and
// occupancy.
Count work_of_round(const EpisodicMdp& mdp, int agents, Count visited_cells, bool has_new_policy) {
  return Count{mdp.shape.cells()} * (agents + 2) + visited_cells * (24 + agents) +
         (has_new_policy ? static_cast<Count>(mdp.edges_per_policy() / 4) : 0);
}

Count exact_round_limit(const Case& of) {
  return std::clamp<Count>(work_per_exact_path / work_of_early_round(of), 2, most_exact_rounds);
}

Count work_of_path(const Case& of) { return pilot(of, most_work_per_path, of.most_rounds).work; }

void shorten_to_budget(Case& of, Count most_work) {
  if (of.method == Method::exhaustive) return;
  if (is_stepped(of)) most_work /= stepped_paths_per_budget;
  const Count reached =
      pilot(of, most_work, of.method == Method::exact ? exact_round_limit(of) / 2 : limits::steps).episodes;
  if (reached < of.settings.episodes) of.settings.episodes = two_digits_of(std::max<Count>(1, reached));
}

void adapt(const Overrides& overrides, Case& of) {
  apply(overrides, of);
  Settings& settings = of.settings;
  of.is_optional = of.method != Method::sampled && !overrides.method;
  if (overrides.episodes && !of.is_optional) return;
  if (settings.agents > 0 && !overrides.episodes)  // more agents must not take a case past the limit on steps
    settings.episodes = std::min(settings.episodes, limits::steps / settings.agents / of.mdp.shape.horizon);
  const bool is_as_made =
      of.paths > 0 && !overrides.paths && !overrides.method && !of.tuning_waived && !overrides.algorithm;
  if (!is_as_made) shorten_to_budget(of, overrides.paths ? most_work_per_path / 4 : work_per_case);
}

void adapt(const Overrides& overrides, RobustCase& of) {
  apply(overrides, of);
  of.is_optional = of.method != Method::sampled && !overrides.method;
}

double forecast_seconds(const CheckRequest& request) {
  constexpr double overhead = 30;  // judging a round against playing it, or an epoch against one agent's part
  constexpr double seconds_per_step = 2e-8;
  constexpr Count most_rounds = 1'500'000;
  double seconds = 0;
  for (const AnyCase& any : request.cases) {
    if (!request.has_claims_on(any)) continue;
    if (const Case* on = any.get<Case>()) {  // one that leaves its paths open keeps to the budget
      seconds += static_cast<double>(on->paths) * overhead *
                 forecast_seconds(on->mdp, resolve(on->mdp.shape, on->settings), Sampling::leap, false, most_rounds);
      const Count episodes = std::min(on->settings.episodes, most_work_per_path) * on->settings.agents;
      seconds += static_cast<double>(on->paths) * seconds_per_step *
                 static_cast<double>(
                     std::min(most_work_per_path, work_of_episodes(*on, std::min(episodes, most_work_per_path))));
    } else if (const RobustCase* on = any.get<RobustCase>()) {
      seconds += static_cast<double>(std::max<Count>(1, on->paths)) * (1 + overhead / on->settings.agents) *
                 forecast_seconds(on->mdp, resolve(on->mdp, on->settings), false);
    }
  }
  return seconds;
}

}  // namespace fedq::claims
