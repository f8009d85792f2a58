#pragma once

#include "task.hpp"

/// From the tallies of a claim's tasks to the parts of its result.
namespace fedq::claims {

/// One claim on one task.
struct Evidence {
  TaskPointer task;
  Tally tally;
  Conclusion conclusion;

  /// The evidence of the greatest weight gives the verdict.
  [[nodiscard]] int weight() const {
    switch (conclusion.verdict) {
      case Verdict::refuted:
        return 7;
      case Verdict::violated:
        return 6;
      case Verdict::holds:
        return conclusion.reason.empty() ? 4 : 3;
      case Verdict::undecided:
        return conclusion.blocks ? 5 : 2;
      default:
        return 1;
    }
  }
};

/// Also names the case and the path in the tally's tightest comparison.
Conclusion weigh(const Claim& claim, const Task& task, Tally& tally, double share_of_level = 1);

/// Does all the work of a task of one claim.
Evidence evidence_of(const Claim& claim, const TaskPointer& task, double share_of_level = 1);

const Evidence* tightest_of(const std::vector<Evidence>& evidence);

/// Takes the rungs out of the evidence, except those on which a comparison failed or stayed open.
std::vector<Climb> take_climbs(std::vector<Evidence>& evidence);

/// The hypotheses that the cases behind the verdict lack, in the claim's order. A tuning that only a rung has is left
/// out.
std::vector<std::string> waived_on(const Claim& claim, const std::vector<Evidence>& evidence);

/// Sets aside the cases that explicit constants left open for another learner. Returns whether any of them failed.
bool leave_to_ladders(const Claim& claim, std::vector<Evidence>& evidence);

/// Joins what the ladders show to the verdict of the cases.
void judge_ladders(Result& result);

void add_finding(const Evidence& one, Result& result);
void add_reason(Result& result, const std::string& more);

}  // namespace fedq::claims
