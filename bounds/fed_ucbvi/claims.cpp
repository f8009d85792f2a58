#include "rivals.hpp"

// These are about the learner that follows the authors' public code. We did not have the Fed-UCBVI paper, whose bonus
// is presumably another, so none of them speaks of it.
namespace fedq::claims {
namespace {

constexpr Needs like_the_code{"the learner of Fed-UCBVI's code",
                              [](const Facts& f) { return f.learner.pooled_trigger && f.learner.model_based; }};

void counts_at_most_double(const Path& path, Judge& judge) {
  for (const Block& block : path.blocks)
    judge.at(block).sides("the visits in the round", "N + M").at_most(block.visits, block.before + path.facts->M);
}

}  // namespace

Claims fed_ucbvi_claims() {
  const std::string source = "Fed-UCBVI's code, not its paper";
  return {
      streamed(sure_claim("ucbvi-code-doubling", source, "A round adds at most N + M visits to a triple that has N.",
                          {like_the_code}, counts_at_most_double)),
      refutable(probable_claim("ucbvi-code-optimism", source,
                               "Q >= Q* everywhere and in every round, with the code's bonus, which has no logarithm.",
                               {like_the_code}, {}, is_optimistic)),
      outgrowable(regret_order("ucbvi-code",
                               "Fed-UCBVI's code has the regret O~(sqrt(M H^2 S A T)) that the table gives "
                               "for its paper. The verdict says nothing of that paper.",
                               {like_the_code}, [](const Facts& f) { return pow(f.H, 2); })),
      rounds_order("ucbvi-code",
                   "Fed-UCBVI's code has the O(H S A ln T + M H S A ln ln T) rounds that are given for its "
                   "paper. The verdict says nothing of that paper.",
                   {like_the_code},
                   [](const Facts& f, const Real& log_t) { return f.shape.triples() * (log_t + f.M * log(log_t)); })};
}

}  // namespace fedq::claims
