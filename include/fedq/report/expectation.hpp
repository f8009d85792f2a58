#pragma once

#include "fedq/claims/report.hpp"

/// Holding a report against an earlier one. docs/ci.md says what is worse.
namespace fedq::reports {

/// The verdicts of an earlier report.
struct Expectation {
  std::string name;  // of its file
  std::vector<std::pair<std::string, claims::Verdict>> verdicts;
};

/// Reads what `to_json` wrote of a report. Only each claim's `id` and `verdict` are needed. Refuses one with no claims.
Expectation read_expectation(const std::string& path);

/// A claim whose verdict is not the earlier one.
struct Change {
  std::string id;
  std::optional<claims::Verdict> was;  // none for a new claim
  std::optional<claims::Verdict> is;   // none for a missing one
  bool is_worse = false;
};

struct Comparison {
  std::string name;  // of the earlier report's file
  std::vector<Change> changes;

  [[nodiscard]] bool is_acceptable() const { return std::ranges::none_of(changes, &Change::is_worse); }
  /// One for each change, and one that sums them up.
  [[nodiscard]] std::vector<std::string> lines() const;
};

/// For a claim that should have the verdict `expected`.
bool is_worse(claims::Verdict was, claims::Verdict is, claims::Verdict expected);

Comparison compare(const claims::Report& report, const Expectation& expectation);

/// "was holds, and is now vacuous".
std::string describe(const Change& change);

}  // namespace fedq::reports
