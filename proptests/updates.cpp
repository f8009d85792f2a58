#include "support/property.hpp"

namespace fedq::test {
namespace {

/// Case 2 begins at 2 M H (H + 1) visits, which a run in rationals reaches only if H is small.
Runs short_horizons(std::string_view algorithm) {
  return {.models = testing::episodic_mdps({3, 2, 2}), .algorithm = algorithm, .method = exact, .least_episodes = 50};
}

CLAIM_PROPERTY(Updates, OfHoeffdingTakeOneAgentAtATimeInCaseOne, "eq-11", Runs{.algorithm = hoeffding, .method = exact})
CLAIM_PROPERTY(Updates, OfHoeffdingPoolTheAgentsInCaseTwo, "eq-12", short_horizons(hoeffding))
CLAIM_PROPERTY(Updates, OfBernsteinTakeOneAgentAtATimeInCaseOne, "eq-18", Runs{.algorithm = bernstein, .method = exact})
CLAIM_PROPERTY(Updates, OfBernsteinPoolTheAgentsInCaseTwo, "eq-19", short_horizons(bernstein))
CLAIM_PROPERTY(Updates, KeepTheVarianceOfAllNextValues, "eq-16", Runs{.algorithm = bernstein, .method = exact})
CLAIM_PROPERTY(Updates, NeverGiveBernsteinMoreBonusThanHoeffding, "eq-17", Runs{.algorithm = bernstein})
CLAIM_PROPERTY(Updates, AddUpBernsteinsBonusesToHalfOfBeta, "bern-b", Points{})
CLAIM_PROPERTY(Updates, CapVButChooseGreedilyFromQ, "eq-13", Runs{.method = exact})
CLAIM_PROPERTY(Updates, UnrollIntoNextErrorsNoiseAndBonus, "q-unrolled", Runs{.method = exact})
CLAIM_PROPERTY(Updates, KeepQInItsRange, "q-range", Runs{})
CLAIM_PROPERTY(Updates, SendAFixedNumberOfScalarsEachRound, "comm-round", Runs{.method = exact})

}  // namespace
}  // namespace fedq::test
