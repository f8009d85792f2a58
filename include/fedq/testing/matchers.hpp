#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "fedq/claims/report.hpp"
#include "fedq/oracle/drive.hpp"
#include "fedq/oracle/verify.hpp"

// NOLINTBEGIN(readability-identifier-naming): GoogleTest's own style
namespace fedq::oracle {
inline void PrintTo(const Verification& verification, std::ostream* out) { *out << describe(verification); }
inline void PrintTo(const Drive& drive, std::ostream* out) { *out << describe(drive) << drive.trace; }
}  // namespace fedq::oracle

namespace fedq::claims {
inline void PrintTo(const Report& report, std::ostream* out) { *out << '\n' << to_table(report); }
}  // namespace fedq::claims

/// GoogleTest matchers. A failure prints the whole verification or report.
namespace fedq::testing {

/// Verifies the text of a trace.
inline oracle::Verification verify_text(const std::string& trace,
                                        const Rational& tolerance = oracle::default_tolerance()) {
  std::istringstream stream(trace);
  trace::Reader reader(stream, "trace");
  return oracle::verify(reader, tolerance);
}

MATCHER(Conforms, "follows the paper") { return arg.verdict == oracle::Verdict::conforms; }

MATCHER_P2(Diverges, rule, round, fmt::format("first breaks the rule `{}` in round {}", name_of(rule), round)) {
  return std::ranges::any_of(arg.divergences, [&](const oracle::Divergence& divergence) {
    return divergence.rule == rule && divergence.round == round;
  });
}

/// Drives a learner, such as `own_algorithm` gives.
inline auto Implements(const oracle::DriveRequest& request) {
  return ::testing::ResultOf(
      fmt::format("drive as {}", request.algorithm),
      [request](const auto& learner) { return oracle::drive(request, learner); }, Conforms());
}
inline auto Implements(const char* algorithm) { return Implements(oracle::DriveRequest{algorithm}); }

/// Vacuous and undecided claims do not match.
MATCHER(AllHold, "has only claims that hold") {
  return !arg.results.empty() && std::ranges::all_of(arg.results, [](const claims::Result& result) {
    return result.verdict == claims::Verdict::holds;
  });
}

MATCHER(IsUnbroken, "refutes or violates no claim that should hold") {
  return arg.is_acceptable(claims::Standard::unbroken);
}

}  // namespace fedq::testing
// NOLINTEND(readability-identifier-naming)
