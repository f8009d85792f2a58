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
  Count rounds = 0;
};

/// Plays the start of a path, and records nothing.
Pilot pilot(const Case& of, Count most_work, Count most_rounds) {
  const Kernel kernel(of.mdp);
  const auto learner = learner_maker<double>(of.mdp, resolve(of.mdp.shape, of.settings))();
  learner->start(0);
  std::vector<Count> last_visit(of.mdp.shape.cells(), -1);
  const auto sampler = is_stepped(of) ? step_sampler(kernel, of.settings.agents, Random(0), schedule_of(of))
                                      : leap_sampler(kernel, of.settings.agents, Random(0));
  Count total = 0;
  Pilot played;
  for (Count round = 0; round < most_rounds && played.work < most_work && played.episodes < of.settings.episodes;
       ++round) {
    const Broadcast broadcast = learner->broadcast();
    if (!broadcast.changed_steps) validate(broadcast, of.mdp.shape);
    const Counts& counts = sampler->play(broadcast.policy, broadcast.limits);
    learner->learn(counts);
    Count visited = 0;
    Count episodes = 0;
    for (const Moves& moves : counts) {
      episodes += episodes_of(moves, of.mdp.shape);
      for (const Move& move : moves) visited += std::exchange(last_visit[move.from], round) == round ? 0 : 1;
    }
    played.work += work_of_round(of.mdp, of.settings.agents, visited, broadcast.changed_steps != 0) +
                   work_of_episodes(of, episodes) + work_of_learner(of);
    ++played.rounds;
    total += episodes;
    played.episodes = total / of.settings.agents;
  }
  return played;
}

Count two_digits_of(Count count) { return count < 100 ? count : 10 * two_digits_of(count / 10); }

void shorten_to(Case& of, Count reached) {
  if (reached < of.settings.episodes) of.settings.episodes = two_digits_of(std::max<Count>(1, reached));
}

Count slow_work_per_case(Effort effort) { return work_per_case * (effort == Effort::full ? 16 : 1); }

/// A case settles a probability only with all its paths. One that cannot have them gets a small share of the budget.
void fit_paths(Case& of, Count wanted, Effort effort) {
  const Count share = slow_work_per_case(effort) / 12;
  const Pilot played = pilot(of, share, of.most_rounds);
  shorten_to(of, played.episodes);
  const bool has_all = played.work * wanted <= 2 * slow_work_per_case(effort);
  of.paths = has_all ? wanted : std::max<Count>(1, share / played.work);
}

}  // namespace

Count work_of_learner(const Case& of) {
  constexpr double work_per_second = 5e6;
  if (!is_slow(of.settings.algorithm)) return 0;
  const double seconds = of.settings.algorithm->seconds_per_round(of.mdp.shape, of.settings.agents);
  if (!(seconds >= 0 && seconds <= 3600)) refuse("a round must be stated to take from 0 to 3600 seconds");
  return static_cast<Count>(work_per_second * seconds);
}

bool fit_rung(Case& rung, Effort effort) {
  const Count most_work = slow_work_per_case(effort) * 2 / 3 / rung.paths;
  const Count most_rounds = most_work / (1 + work_of_learner(rung));
  Case ours = rung;
  ours.settings = {.agents = rung.settings.agents,
                   .episodes = rung.settings.episodes,
                   .delta = rung.settings.delta,
                   .c = rung.settings.c,
                   .iota = rung.settings.iota};
  const Pilot played = pilot(ours, most_work_per_path, most_rounds);
  rung.most_rounds = std::min({rung.most_rounds, 2 * most_rounds, 1000 + 32 * played.rounds});
  return played.episodes >= rung.settings.episodes;
}

void drop_hopeless_rungs(std::vector<AnyCase>& cases) {
  std::vector<AnyCase> kept;
  std::string ladder;
  bool is_hopeless = false;
  for (const AnyCase& any : cases) {
    const Case* rung = any.rung ? any.get<Case>() : nullptr;
    const bool is_fast = rung == nullptr || !is_slow(rung->settings.algorithm);
    if (!is_fast && std::exchange(ladder, any.rung->name) != any.rung->name) {
      Case lowest = *rung;
      is_hopeless = pilot(lowest, most_work_per_path, lowest.most_rounds).episodes < lowest.settings.episodes;
      if (is_hopeless) lowest.paths = 1;
      kept.emplace_back(std::move(lowest)).rung = any.rung;
    } else if (is_fast || !is_hopeless) {
      kept.push_back(any);
    }
  }
  cases = std::move(kept);
}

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
  shorten_to(of, pilot(of, most_work, of.method == Method::exact ? exact_round_limit(of) / 2 : limits::steps).episodes);
}

bool fits_windows(const Case& of) {
  if (is_slow(of.settings.algorithm) || is_stepped(of)) return false;
  return pilot(of, long_factor * work_per_case, of.most_rounds).episodes >= of.settings.episodes;
}

void adapt(const Overrides& overrides, Case& of, Effort effort) {
  const Count wanted = of.paths;
  apply(overrides, of);
  Settings& settings = of.settings;
  if (!overrides.method && !std::get<Factory<Rational>>(settings.algorithm->factories)) of.method = Method::sampled;
  of.is_optional = of.method != Method::sampled && !overrides.method;
  if (overrides.episodes && !of.is_optional) return;
  if (is_slow(settings.algorithm) && wanted > 0 && of.method == Method::sampled && !overrides.fix_the_runs())
    return fit_paths(of, wanted, effort);
  if (settings.agents > 0 && !overrides.episodes)  // more agents must not take a case past the limit on steps
    settings.episodes = std::min(settings.episodes, limits::steps / settings.agents / of.mdp.shape.horizon);
  const bool is_as_made =
      of.paths > 0 && !overrides.paths && !overrides.method && !of.tuning_waived && !overrides.algorithm;
  if (!is_as_made) shorten_to_budget(of, overrides.paths ? most_work_per_path / 4 : work_per_case);
}

void adapt(const Overrides& overrides, RobustCase& of, Effort /*effort*/) {
  apply(overrides, of);
  of.is_optional = of.method != Method::sampled && !overrides.method;
}

double forecast_seconds(const CheckRequest& request) {
  constexpr double overhead = 30;  // judging a round against playing it, or an epoch against one agent's part
  constexpr double seconds_per_step = 2e-8;
  constexpr double seconds_per_work = 5e-8;
  constexpr Count most_rounds = 1'500'000;
  double seconds = 0;
  for (const AnyCase& any : request.cases) {
    if (!request.has_claims_on(any)) continue;
    if (const Case* on = any.get<Case>()) {  // one that leaves its paths open keeps to the budget
      const bool is_ours = !is_slow(on->settings.algorithm);
      double each = (is_ours ? overhead : 1) * forecast_seconds(on->mdp, resolve(on->mdp.shape, on->settings),
                                                                most_rounds * (on->is_long ? long_factor : 1));
      if (is_ours && on->is_long)
        each = std::min(each, seconds_per_work * long_factor * most_work_per_path);  // then it is cut
      seconds += static_cast<double>(on->paths) * each;
      const Count episodes = std::min(on->settings.episodes, most_work_per_path) * on->settings.agents;
      seconds += static_cast<double>(on->paths) * seconds_per_step *
                 static_cast<double>(
                     std::min(most_work_per_path, work_of_episodes(*on, std::min(episodes, most_work_per_path))));
    } else if (const RobustCase* on = any.get<RobustCase>()) {
      seconds += static_cast<double>(std::max<Count>(1, on->paths)) * (1 + overhead / on->settings.agents) *
                 forecast_seconds(on->mdp, resolve(on->mdp, on->settings));
    }
  }
  return seconds;
}

}  // namespace fedq::claims
