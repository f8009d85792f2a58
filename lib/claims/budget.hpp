#pragma once

#include "fedq/claims/case.hpp"
#include "schedule.hpp"

/// What judging an episodic case costs. Budgets are in rounds and table entries, never seconds, so that verdicts do not
/// depend on the machine.
namespace fedq::claims {

inline constexpr Count work_per_case = 60'000'000;
/// A path is cut where it passes one of these.
inline constexpr Count most_work_per_path = 10 * work_per_case;
inline constexpr Count most_blocks = 3'000'000;  // about 1 GB, if they are kept
inline constexpr Count long_factor = 16;         // times those two, for a long case in windows
inline constexpr Count most_exact_rounds = 800;
inline constexpr std::size_t most_exact_bits = 40'000;

/// What the claims spend on a round, in time or in memory.
Count work_of_round(const EpisodicMdp& mdp, int agents, Count visited_cells, bool has_new_policy);

/// What the sampler spends on this many episodes of all agents. Leaping over them is next to free.
inline Count work_of_episodes(const Case& of, Count episodes) {
  return is_stepped(of) ? episodes * of.mdp.shape.horizon : 0;
}

inline bool is_slow(const Algorithm& algorithm) { return static_cast<bool>(algorithm->seconds_per_round); }

/// What a slow learner is charged for a round. It gets ten times as long as ours for the same work.
Count work_of_learner(const Case& of);

/// Of one of the first rounds, which are one episode long and change the policy.
inline Count work_of_early_round(const Case& of) {
  return work_of_round(of.mdp, of.settings.agents, of.mdp.shape.horizon, true);
}

/// Where a path in rationals is cut.
Count exact_round_limit(const Case& of);

/// The work of one path in doubles, up to where it would be cut.
Count work_of_path(const Case& of);

/// Lowers the episodes until a path takes about `most_work`, or in rationals half its limit.
void shorten_to_budget(Case& of, Count most_work = work_per_case);

/// Whether a path that is judged in windows ends in a time that nobody need be asked about.
bool fits_windows(const Case& of);

/// Whether a slow learner can afford a rung, if it needs as many rounds as FedQ-Hoeffding. Sets where a path is cut if
/// it needs far more.
bool fit_rung(Case& rung, Effort effort);

/// Of each ladder on whose lowest rung a slow learner is cut, keeps only one path of that rung, which says so.
void drop_hopeless_rungs(std::vector<AnyCase>& cases);

/// Fewer samples would hardly lessen its epochs.
inline void shorten_to_budget(RobustCase& /*of*/) {}

/// Applies the overrides to a case of ours, and keeps it within the budget unless they give its length.
void adapt(const Overrides& overrides, Case& of, Effort effort = Effort::quick);
void adapt(const Overrides& overrides, RobustCase& of, Effort effort = Effort::quick);

}  // namespace fedq::claims
