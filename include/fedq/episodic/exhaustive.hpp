#pragma once

#include <map>

#include "fedq/core/progress.hpp"
#include "fedq/episodic/parameters.hpp"

namespace fedq {

/// Hears every run of a tiny case. A run carries a mark, which starts at 0. Two runs are merged if they have the same
/// mark, as many episodes, and learners that are the same.
struct RunVisitor {
  /// Before a round: its mean number of episodes, times the chance of coming to it.
  std::function<void(const Policy&, const Rational& episodes)> on_broadcast;
  /// After a round. Returns the new mark.
  std::function<Count(Count mark, const Policy&, const Counts&, const Learner<Rational>&)> on_round;
  std::function<void(Count mark, Count rounds, const Rational& chance)> on_end;
  Progress progress;
};

/// Refuses all but tiny cases.
void enumerate_runs(const EpisodicMdp& mdp, const Parameters& parameters, const RunVisitor& visitor);

/// The exact law of a run of the learner in rationals, with synchronised agents and random starts.
struct ExactLaw {
  Rational mean_regret;
  Rational optimism_fails;           // P(some Q^k < Q*, for a k up to K + 1)
  std::map<Count, Rational> rounds;  // the law of K
};

ExactLaw exact_law(const EpisodicMdp& mdp, const Settings& settings, const Progress& progress = {});

}  // namespace fedq
