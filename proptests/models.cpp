#include "support/property.hpp"

namespace fedq::test {
namespace {

/// A claim about a model does not look at the run.
Runs on(const rc::Gen<EpisodicMdp>& models) { return {.models = models, .method = exact, .agents = {1, 1}}; }

Runs any_model() { return on(testing::episodic_mdps(largest)); }

CLAIM_PROPERTY(Models, ObeyTheBellmanEquations, "eq-3", any_model())
CLAIM_PROPERTY(Models, HaveNoGapAboveTheStepsLeft, "def-2.1", any_model())
CLAIM_PROPERTY(Models, AreGMdpsIfTheOptimalPolicyIsUnique, "def-3.2", any_model())
CLAIM_PROPERTY(Models, KeepOptimalActionsWithinTheOptimalSupport, "lemma-g.2", any_model())
CLAIM_PROPERTY(Models, LetAnEpisodeLeaveTheOptimalPolicyOnlyByAMistake, "eq-54", any_model())
CLAIM_PROPERTY(Models, SeparateTwoPoliciesOnlyAsFarAsTheyDisagree, "eq-58",
               on(branching(testing::episodic_mdps(largest))))

}  // namespace
}  // namespace fedq::test
