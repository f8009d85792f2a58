#pragma once

#include "fedq/episodic/parameters.hpp"

namespace fedq::experiments {

/// The paths that least_optimistic_c plays for one value of c.
Count paths_for_least_c(const Rational& delta);

/// By bisection on multiples of 1/1000, the least c at which the Clopper-Pearson bound on P(optimism fails) is at most
/// delta. It is a measurement on this model, in doubles, and proves nothing about another.
Rational least_optimistic_c(const EpisodicMdp& mdp, Settings settings, std::uint64_t seed);

}  // namespace fedq::experiments
