#pragma once

#include "fedq/catalogue/regret.hpp"
#include "topics.hpp"

/// The claims about the learners of Table 1, a folder per source. docs/rivals.md says how much of each source we had.
namespace fedq::claims {

Claims fedq_advantage_claims();
Claims byzan_ucbvi_claims();
Claims fed_ucbvi_claims();
Claims worst_case_claims();

/// T, the steps that an agent played on average.
inline Real steps_per_agent(const Path& path) { return path.steps() / path.facts->M; }

/// Table 1's regret for one learner: E Regret = O~(sqrt(`factor` M S A T)).
Claim regret_order(std::string_view learner, std::string statement, Hypotheses hypotheses,
                   Real (*factor)(const Facts&));

/// Table 1's rounds for one learner: K = O(`order`(facts, ln T)).
Claim rounds_order(std::string_view learner, std::string statement, Hypotheses hypotheses,
                   Real (*order)(const Facts&, const Real&));

/// An order that is expected to be outgrown.
inline Claim outgrowable(Claim claim) {
  claim.expected = Verdict::outgrown;
  return claim;
}

}  // namespace fedq::claims
