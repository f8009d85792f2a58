#pragma once

#include "fedq/claims/report.hpp"

namespace fedq::claims {

/// The start of a path that breaks a claim. It is in rationals if they are affordable, and break the claim too.
struct FailingRun {
  PathPointer path;
  Count rounds = 0;  // that the failure takes; the path may go on

  [[nodiscard]] bool is_exact() const { return path->common_facts()->precision == Precision::exact; }
};

/// None for a point or a mean.
std::optional<FailingRun> failing_run(const Claim& claim, const Witness& counterexample);

/// The run as fedq-trace/1. Empty if it came from a trace, has no round, or has over ten million table entries.
std::string to_trace(const FailingRun& run, const Witness& counterexample);

}  // namespace fedq::claims
