#include "support/property.hpp"

namespace fedq::test {
namespace {

CLAIM_PROPERTY(Triggers, AreReachedInEveryRoundAndNeverPassed, "eq-4", Runs{})
CLAIM_PROPERTY(Triggers, GrowTheTripleThatEndsARound, "trigger-growth", Runs{})
CLAIM_PROPERTY(Triggers, LetARunPlayAtLeastT0Steps, "lemma-e.1a", Runs{})
CLAIM_PROPERTY(Triggers, StartNoRoundAfterT0Steps, "lemma-e.1b", Runs{})
CLAIM_PROPERTY(Triggers, LimitTheVisitsOfOneRound, "lemma-e.1c", Runs{})
CLAIM_PROPERTY(Triggers, LimitTheVisitsOfEachStep, "lemma-e.1d", Runs{})
CLAIM_PROPERTY(Triggers, KeepAllStepsWithinT1, "lemma-e.1e", Runs{})
CLAIM_PROPERTY(Triggers, AllowNoRoundWithoutAnEpisode, "lemma-e.1f", Runs{})
CLAIM_PROPERTY(Triggers, GrowAMuchVisitedTripleAtARateFreeOfM, "lemma-5.3",
               Runs{.method = sampled, .least_episodes = 100'000'000})
CLAIM_PROPERTY(Triggers, LeaveRoomForTheConstantOfThatRate, "lemma-5.3-const", Points{})

CLAIM_PROPERTY(Visits, ToNewTriplesAreFew, "eq-46", Runs{})
CLAIM_PROPERTY(Visits, ToTriplesSeenFewerThanMTimesAreFew, "eq-20", Runs{.agents = {2, most_agents}})
CLAIM_PROPERTY(Visits, ToTriplesSeenFewerThanMTimesHaveASmallSumOfInverseRoots, "eq-48",
               Runs{.agents = {2, most_agents}})
CLAIM_PROPERTY(Visits, InCaseOneAreFew, "eq-47", Runs{})
CLAIM_PROPERTY(Visits, CanBeSummedByAnIntegral, "eq-22", Points{})
CLAIM_PROPERTY(Visits, OfOneRoundAreBoundedByAnIncrementOfAPower, "eq-23", Runs{})
CLAIM_PROPERTY(Visits, OfOneTripleTelescope, "eq-24", Runs{})
CLAIM_PROPERTY(Visits, HaveBoundedWeightedSums, "lemma-e.3", Runs{})

}  // namespace
}  // namespace fedq::test
