#include "exponents.hpp"
#include "proofs.hpp"
#include "rivals.hpp"

namespace fedq {

const std::vector<claims::Claim>& catalogue() {
  using namespace claims;
  static const Claims all = [] {
    Claims joined;
    for (const auto topic : {model_claims,        update_claims,          table_claims,
                             trigger_claims,      learning_rate_claims,   visit_sum_claims,
                             hand_back_claims,    martingale_claims,      optimism_claims,
                             regret_claims,       visit_count_claims,     round_claims,
                             empirical_claims,    robust_schedule_claims, robust_aggregate_claims,
                             robust_error_claims, worst_case_claims,      fedq_advantage_claims,
                             byzan_ucbvi_claims,  fed_ucbvi_claims}) {
      std::ranges::move(topic(), std::back_inserter(joined));
    }
    auto exponents = stated_exponents();
    for (Claim& claim : joined) claim.exponents = exponents[claim.id];
    auto steps = proof_steps();
    for (Claim& claim : joined)
      claim.rests_on.insert(claim.rests_on.end(), steps[claim.id].begin(), steps[claim.id].end());
    for (Claim& claim : joined) claim.is_main |= claim.source.starts_with("Theorem") || claim.id == "rfq-main";
    return joined;
  }();
  return all;
}

}  // namespace fedq
