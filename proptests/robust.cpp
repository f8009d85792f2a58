#include "support/property.hpp"

namespace fedq::test {
namespace {

CLAIM_PROPERTY(RobustFedQ, LeavesTheSpoiledBucketsInAMinority, "rfq-buckets", Points{})
CLAIM_PROPERTY(RobustFedQ, TakesAStepOfAtMostOneOverC1, "rfq-alpha", RobustRuns{})
CLAIM_PROPERTY(RobustFedQ, SpendsNearlyAllItsSamples, "rfq-epochs", RobustRuns{})
CLAIM_PROPERTY(RobustFedQ, CommunicatesLogarithmicallyOften, "rfq-rounds", RobustRuns{})
CLAIM_PROPERTY(RobustFedQ, AppliesOperatorsThatContract, "rfq-contraction", RobustRuns{.method = exact})
CLAIM_PROPERTY(RobustFedQ, SendsUnbiasedMessages, "rfq-message", RobustRuns{.method = exact})
CLAIM_PROPERTY(RobustFedQ, AggregatesWithinTheHonestMessages, "rfq-median-range", RobustRuns{})
CLAIM_PROPERTY(RobustFedQ, KeepsItsIteratesBounded, "rfq-bounded", RobustRuns{})
CLAIM_PROPERTY(RobustFedQ, AggregatesCloseToTheBellmanUpdate, "rfq-mom-radius",
               RobustRuns{.method = sampled, .many_paths = true})
CLAIM_PROPERTY(RobustFedQ, CouldBeSteeredAnywhereIfItAveraged, "rfq-mean-fails",
               RobustRuns{.method = exact, .steered_mean = true})
CLAIM_PROPERTY(RobustFedQ, SplitsItsErrorIntoThreeParts, "rfq-error-split", RobustRuns{.method = exact})
CLAIM_PROPERTY(RobustFedQ, ShrinksItsErrorInEachEpochButForNoise, "rfq-step", RobustRuns{})
CLAIM_PROPERTY(RobustFedQ, EndsWithinItsFirstErrorShrunkPlusTheWorstNoise, "rfq-unrolled", RobustRuns{})
CLAIM_PROPERTY(RobustFedQ, ForgetsItsFirstError, "rfq-transient", RobustRuns{})
CLAIM_PROPERTY(RobustFedQ, ObeysItsMainTheorem, "rfq-main", RobustRuns{.four_buckets_each = true})
CLAIM_PROPERTY(RobustFedQ, GainsFromEveryAgentWithoutAnAdversary, "rfq-speedup",
               RobustRuns{.no_adversary = true, .four_buckets_each = true})
CLAIM_PROPERTY(RobustFedQ, ObeysTheExplicitBoundForAnyBuckets, "x5-error", RobustRuns{})

}  // namespace
}  // namespace fedq::test
