#pragma once

#include <fmt/format.h>

#include "fedq/catalogue/constants.hpp"
#include "fedq/catalogue/events.hpp"
#include "fedq/catalogue/hypotheses.hpp"
#include "fedq/catalogue/reach.hpp"
#include "fedq/catalogue/robust.hpp"
#include "fedq/catalogue/weights.hpp"

/// The catalogue, a file per topic. Sources name the parts of "Gap-Dependent Bounds for Federated Q-Learning" and of a
/// summary of "Robust Federated Q-Learning with Almost No Communication"; X1 to X6 are derived in docs/bounds.md.
namespace fedq::claims {

using Claims = std::vector<Claim>;

Claims model_claims();
Claims update_claims();
Claims table_claims();
Claims trigger_claims();
Claims learning_rate_claims();
Claims visit_sum_claims();
Claims hand_back_claims();
Claims martingale_claims();
Claims optimism_claims();
Claims regret_claims();
Claims visit_count_claims();
Claims round_claims();
Claims empirical_claims();
Claims robust_schedule_claims();
Claims robust_aggregate_claims();
Claims robust_error_claims();

/// For a body that reads `Block::bonus`, which a learner of any properties may keep to itself.
inline bool shows_bonus(const Path& path, Judge& judge) {
  bool& is_shown = judge.running<bool>("the bonus is shown", true);
  if (is_shown && !std::ranges::all_of(path.blocks, [](const Block& block) { return is_finite(block.bonus); })) {
    is_shown = false;
    judge.skip("the learner does not show its bonus");
    if (!path.starts_here()) judge.only(fmt::format("in the first {} rounds", path.rounds_before));
  }
  return is_shown;
}

/// A claim that streams, and fails with probability at most delta, and never on the event `given` if there is one.
inline Claim probable_claim(std::string id, std::string source, std::string statement, Hypotheses hypotheses,
                            Event<Path> given, void (*check)(const Path&, Judge&)) {
  return {std::move(id), std::move(source), std::move(statement), Kind::probable,
          OnPaths{.hypotheses = std::move(hypotheses),
                  .given = std::move(given),
                  .deltas = 1,
                  .check = check,
                  .reads = Reads::windows}};
}

/// A claim that is expected to be refuted: one that is false as printed, or that drops a needed hypothesis.
inline Claim refutable(Claim claim) {
  claim.expected = Verdict::refuted;
  return claim;
}

/// A claim that is judged in a repaired form.
inline Claim repaired(Claim claim, std::string how) {
  claim.repair = std::move(how);
  return claim;
}

/// A claim that also states an order, and so climbs the ladders.
inline Claim with_order(Claim claim) {
  claim.kind = Kind::big_o;
  return claim;
}

/// The twin of `claim` without one hypothesis. The event that made it a sure consequence no longer does.
template <Recorded P>
Claim unguarded(Claim claim, const FixedHypothesis<P>& dropped) {
  auto& body = std::get<OnAnyRuns>(claim.body);
  std::erase_if(body.hypotheses, [&](const auto& hypothesis) { return hypothesis.name == dropped.name; });
  body.given = {};
  claim.repair.clear();
  claim.statement = fmt::format("{} without the hypothesis of {}.", claim.id, dropped.name);
  claim.id += "-unguarded";
  return refutable(std::move(claim));
}

}  // namespace fedq::claims
