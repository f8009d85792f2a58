#include "support/property.hpp"

namespace fedq::test {
namespace {

/// Each case is ten runs, so most models are small.
Runs many_paths() {
  return {.models = rc::gen::weightedOneOf<EpisodicMdp>(
              {{7, branching(gapped_mdps({2, 2, 2}))}, {1, testing::episodic_mdps(largest)}}),
          .method = sampled,
          .least_episodes = 10'000,
          .many_paths = true};
}

CLAIM_PROPERTY(Optimism, HoldsInEveryRoundWithHoeffdingsBonus, "lemma-f.1-lower", Runs{.algorithm = hoeffding})
CLAIM_PROPERTY(Optimism, ExceedsTheNextErrorsByAtMostTwiceHoeffdingsBonus, "lemma-f.1-upper",
               Runs{.algorithm = hoeffding})
CLAIM_PROPERTY(Optimism, HoldsAndIsBoundedWithBernsteinsBonus, "lemma-f.2", Runs{.algorithm = bernstein})
CLAIM_PROPERTY(Optimism, FollowsFromTheProvedBoundOnTheNoise, "x1-optimism", many_paths())
CLAIM_PROPERTY(Optimism, MakesTheErrorOfAPlayedActionCoverItsGap, "gap-clip", Runs{})

CLAIM_PROPERTY(Concentration, FollowsFreedmansInequality, "lemma-d.1", Points{})
CLAIM_PROPERTY(Concentration, BoundsASumByThreeTimesItsMean, "lemma-d.2a", Points{})
CLAIM_PROPERTY(Concentration, BoundsAMeanByThreeTimesItsSum, "lemma-d.2b-repaired", Points{})
CLAIM_PROPERTY(Concentration, BoundsTheExpectedDeparturesFromTheOptimalPolicy, "lemma-g.1b", many_paths())
CLAIM_PROPERTY(Concentration, KeepsTheVisitsToACellNearTheirMean, "lemma-g.1c", many_paths())
CLAIM_PROPERTY(Concentration, KeepsEachAgentsVisitsInARoundNearTheirMean, "lemma-g.1d", many_paths())

}  // namespace
}  // namespace fedq::test
