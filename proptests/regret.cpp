#include "support/property.hpp"

namespace fedq::test {
namespace {

CLAIM_PROPERTY(Regret, IsTheExpectedSumOfTheGapsPlayed, "regret-gaps", Runs{.method = exact})
CLAIM_PROPERTY(Regret, IsAtMostLinearOnEveryPath, "f.4-bad-event", Runs{})
CLAIM_PROPERTY(Regret, IsAtMostTheSumOfTheClippedErrors, "lemma-4.2", long_runs())
CLAIM_PROPERTY(Regret, ObeysTheExplicitBound, "x3-regret", long_runs())
CLAIM_PROPERTY(Regret, NeedsOnlyTheFifthPowerOfH, "x6-regret", long_runs())
CLAIM_PROPERTY(Regret, GrowsLogarithmicallyGivenAGap, "thm-3.1", long_runs())
CLAIM_PROPERTY(Regret, OfOneAgentNeedsOnlyTheLeadingTerm, "thm-3.1-m1", long_runs(1))

CLAIM_PROPERTY(Errors, OfTheBurnInHaveABoundedSum, "eq-42", Runs{})
CLAIM_PROPERTY(Errors, AreCoveredByTheirDyadicBands, "eq-43-repaired", Runs{.method = exact})
CLAIM_PROPERTY(Errors, NeedOnlyALogarithmicIota, "eq-49", Runs{})
CLAIM_PROPERTY(Errors, HaveBoundedWeightedSums, "lemma-f.3", long_runs())
CLAIM_PROPERTY(Errors, AboveAnyLevelAreFew, "lemma-4.1-count", long_runs())
CLAIM_PROPERTY(Errors, AboveAnyLevelHaveABoundedSum, "lemma-4.1-clip", long_runs())
CLAIM_PROPERTY(Errors, AboveTheLeastGapAreFew, "lemma-g.1a", long_runs())

}  // namespace
}  // namespace fedq::test
