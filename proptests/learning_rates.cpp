#include "support/property.hpp"

namespace fedq::test {
namespace {

CLAIM_PROPERTY(LearningRates, HaveAClosedFormAndSumToOne, "eta-closed", Points{})
CLAIM_PROPERTY(LearningRates, GiveEachVisitATotalWeightOfOnePlusOneOverH, "lemma-e.2a", Points{})
CLAIM_PROPERTY(LearningRates, KeepTheirSumWhenAveragedOverABlock, "lemma-e.2b", Runs{.method = exact})
CLAIM_PROPERTY(LearningRates, GrowLittleWhenAveragedOverABlock, "lemma-e.2c", Runs{})
CLAIM_PROPERTY(LearningRates, ShrinkLittleWithinOneRound, "lemma-e.2d", Points{})
CLAIM_PROPERTY(LearningRates, AverageAPowerOfTToWithinAFactorOfTwo, "lemma-e.2e", Points{})

CLAIM_PROPERTY(Weights, DoNotGainInSumWhenHandedBack, "eq-31", Runs{.method = exact})
CLAIM_PROPERTY(Weights, GainLittleInSizeWhenHandedBack, "eq-32", Runs{})
CLAIM_PROPERTY(Weights, OfOneVisitInAllLaterRoundsAreBounded, "eq-34", Runs{})
CLAIM_PROPERTY(Weights, StayBelow27HoweverFarTheyAreHandedBack, "eq-40", Runs{})

}  // namespace
}  // namespace fedq::test
