#include "support/property.hpp"

namespace fedq::test {
namespace {

/// Triggers of type IV come within 1e15 episodes only if the gap is wide.
Runs wide_gaps() {
  Runs runs = long_runs();
  runs.models = gapped_mdps({3, 2, 3}, 1, 4);
  return runs;
}

/// A worse action triggers past i1 visits only if its gap is small.
Runs small_gaps() {
  Runs runs = long_runs();
  runs.models = gapped_mdps({3, 2, 2}, 50, 1000);
  return runs;
}

/// Theorem 3.3 beats the bound that needs no gap only where most triples are soon given up.
Runs wide_bandits(int agents) {
  Runs runs = long_runs(agents);
  runs.models = gapped_mdps({1, 1, 40}, 1, 2);
  return runs;
}

CLAIM_PROPERTY(Exploration, PlaysFewActionsThatAreNotOptimal, "lemma-5.1-count", long_runs())
CLAIM_PROPERTY(Exploration, IsUnlikelyToLeaveTheOptimalPolicy, "lemma-5.1-prob", long_runs())
CLAIM_PROPERTY(Exploration, ExpectsToVisitEachCellAsTheOptimalPolicyDoes, "eq-59", long_runs())
CLAIM_PROPERTY(Exploration, VisitsEachCellAboutAsOftenAsTheOptimalPolicy, "eq-62", long_runs())
CLAIM_PROPERTY(Exploration, PlaysEachOptimalActionAboutAsOftenAsTheOptimalPolicy, "lemma-5.2", long_runs())
CLAIM_PROPERTY(Exploration, LeavesASmallRelativeErrorInLateCounts, "eq-70", Points{})

CLAIM_PROPERTY(Rounds, KeepHalfTheirGrowthUnderThatError, "eq-75", Points{})
CLAIM_PROPERTY(Rounds, EndAtAnOptimalActionOnceLate, "lemma-5.4a", wide_gaps())
CLAIM_PROPERTY(Rounds, GrowEveryOptimalTripleOnceLate, "lemma-5.4b", wide_gaps())
CLAIM_PROPERTY(Rounds, EndedByAYoungTripleAreFew, "type-1", Runs{})
CLAIM_PROPERTY(Rounds, EndedByAWorseActionAreFew, "type-2", small_gaps())
CLAIM_PROPERTY(Rounds, EndedByAnOptimalActionBeforeItIsLateAreFew, "type-3", long_runs())
CLAIM_PROPERTY(Rounds, ThatAreLateAreLogarithmicInT, "type-4", wide_gaps())
CLAIM_PROPERTY(Rounds, ObeyTheGapDependentBound, "thm-3.3", wide_bandits(most_agents))
CLAIM_PROPERTY(Rounds, BoundTheSwitchesOfOneAgent, "cor-3.4", wide_bandits(1))
CLAIM_PROPERTY(Rounds, ObeyTheWorstCaseBound, "zheng-4.2", Runs{})
CLAIM_PROPERTY(Rounds, ObeyTheExplicitBoundsOnAnyModel, "x2-rounds", Runs{})
CLAIM_PROPERTY(Rounds, GrowAtTheLimitingSlope, "x4-slope", wide_gaps())

}  // namespace
}  // namespace fedq::test
