#pragma once

#include "fedq/claims/claim.hpp"

namespace fedq::claims {

/// The comparison with the greatest ratio left / right.
struct Tightest {
  double ratio = 0;
  double left = 0;
  double right = 0;
  std::string where;
  Count path = 0;
};

/// One claim on one case.
struct Finding {
  std::string case_name;
  Verdict verdict = Verdict::vacuous;
  std::string reason;  // empty for a plain `holds`
  Count paths = 0;     // or points
  std::optional<Tightest> tightest;
};

/// A path or a point that can be judged again.
struct Witness {
  std::string what;               // the comparison, where it arose, and how it was confirmed
  std::vector<std::string> path;  // what happened, if that is short
  std::string model;              // fedq-mdp/1
  std::string command;            // empty for a learner or a run that the program cannot make
};

/// One claim on all cases.
struct Result {
  Claim claim;
  Verdict verdict = Verdict::vacuous;
  std::string reason;
  Count cases = 0;  // that bit
  Count paths = 0;  // of those cases
  std::optional<Tightest> tightest;
  std::optional<double> constant;         // the least that a big-O claim needed
  std::optional<Witness> counterexample;  // shrunk
  std::optional<Witness> worst_case;      // after a search
  std::vector<Finding> findings;          // of the cases that met the hypotheses
};

/// Which verdicts are acceptable.
enum class Standard : std::uint8_t {
  as_expected,  // only the expected one
  unbroken,     // any, unless a claim that should hold is refuted or violated
  strict,       // as `unbroken`, and no claim that should hold is vacuous or undecided
};

bool is_acceptable(const Result& result, Standard standard);

struct Report {
  std::uint64_t seed = 0;
  std::vector<Result> results;

  [[nodiscard]] bool is_acceptable(Standard standard = Standard::as_expected) const;
};

/// The table of verdicts, and then each verdict that is not acceptable in full. `explain_all` adds the others.
std::string to_table(const Report& report, Standard standard = Standard::as_expected, bool explain_all = true);

/// "85 holds, 7 refuted, 0 not acceptable".
std::string summary(const Report& report, Standard standard);

/// A few words beside a verdict.
std::string remark(const Result& result);

/// The reason and the witnesses of a result, a line each.
std::vector<std::string> explain(const Result& result);

}  // namespace fedq::claims
