#pragma once

#include <map>

#include "fedq/episodic/parameters.hpp"

namespace fedq {

/// The exact law of a run of the learner in rationals, with synchronised agents and random starts.
struct ExactLaw {
  Rational mean_regret;
  Rational optimism_fails;           // P(some Q^k < Q*, for a k up to K + 1)
  std::map<Count, Rational> rounds;  // the law of K
};

/// Visits every sample path, and merges those that leave the server in the same state. Refuses all but tiny cases.
ExactLaw exact_law(const EpisodicMdp& mdp, const Settings& settings);

}  // namespace fedq
