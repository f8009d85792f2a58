#pragma once

#include "fedq/claims/case.hpp"
#include "fedq/claims/ladder.hpp"

namespace fedq::claims {

/// The comparison with the greatest ratio left / right.
struct Tightest {
  double ratio = 0;
  double left = 0;
  double right = 0;
  std::string where;
  Count path = 0;
  Sides sides;
};

/// How much of an arithmetic claim's box was tried.
struct Coverage {
  Count tried = 0;  // points of the box
  double all = 0;
  std::string outside;  // how the point that was asked for leaves the box, if it does

  [[nodiscard]] bool is_whole() const { return static_cast<double>(tried) == all; }
};

/// "all 4800 points", "231 of 18000 points", or how the point is outside the stated range.
std::string describe(const Coverage& coverage);

/// What a case is, apart from its paths.
struct Setting {
  std::vector<std::pair<std::string, Count>> sizes;  // by the papers' letters
  std::optional<double> delta;
  std::optional<Coverage> coverage;
};

/// How far the longest of some paths was looked at. It is 0 for a claim about models or numbers.
struct Extent {
  Count rounds = 0;
  Count reach = 0;  // episodes per agent, or samples per agent and pair

  void widen(const Extent& other) { *this = {std::max(rounds, other.rounds), std::max(reach, other.reach)}; }
};

/// One claim on one case.
struct Finding {
  std::string case_name;
  Verdict verdict = Verdict::vacuous;
  std::string reason;  // empty for a plain `holds`
  Count paths = 0;     // or points
  std::optional<Tightest> tightest;
  Extent extent;
  Count cut_paths = 0;
  Setting setting;
  double allowance = 0;             // the probability with which the claim may fail
  Count failures = 0;               // of the paths
  std::vector<std::string> waived;  // the hypotheses that the case does not meet
};

/// A case or a point that can be judged again, by putting its fields in a request.
struct Witness {
  std::string what;               // the comparison, where it arose, and how it was confirmed
  std::vector<std::string> path;  // what happened, if that is short
  std::string rate;               // how often its case fails, if one path does not refute the claim
  std::string model;              // fedq-mdp/1
  std::string settings;
  std::optional<AnyCase> on;
  std::uint64_t seed = 0;
  std::optional<Count> only_path;
  std::optional<Point> point;
  std::string command;  // for a front end to fill in

  // Of a counterexample, unless it is a mean: the comparison, a path of `on` that breaks it, and the rounds that takes.
  std::optional<Judgement::Failure> failure;
  std::optional<Count> failing_path;
  Count failing_rounds = 0;
};

/// One claim on all cases.
struct Result {
  Claim claim;
  Verdict verdict = Verdict::vacuous;
  std::string reason;
  Count cases = 0;  // that gave it a verdict
  Count paths = 0;  // of those cases
  std::optional<Tightest> tightest;
  std::optional<double> constant;         // the least that a big-O claim needed
  std::optional<Witness> counterexample;  // shrunk
  std::optional<Witness> worst_case;      // if the request asks for it
  std::vector<Finding> findings;          // of the cases that met the hypotheses
  std::vector<Climb> ladders;
  Extent extent;  // of the cases that gave the verdict
  bool is_required = false;
  std::string note;                 // what an experiment measured
  std::vector<std::string> waived;  // on some case; the verdict is then about the learner, and not the claim as stated
  std::vector<std::string> first_broken;  // of the claims that it rests on, the broken ones that rest on no broken one

  /// Null unless the claim is arithmetic.
  [[nodiscard]] const Coverage* coverage() const;
  [[nodiscard]] bool is_broken() const { return verdict != Verdict::holds && !is_open(); }
  [[nodiscard]] bool is_open() const { return verdict == Verdict::vacuous || verdict == Verdict::undecided; }
};

/// Which verdicts are acceptable.
enum class Standard : std::uint8_t {
  as_expected,  // only the expected one
  unbroken,     // any, unless a claim that should hold is refuted or violated, or a required one is open
  strict,       // as `unbroken`, and no claim that should hold is vacuous or undecided
};

bool is_acceptable(const Result& result, Standard standard);

struct Report {
  std::uint64_t seed = 0;
  std::vector<Result> results;
  Standard standard = Standard::as_expected;

  /// Whether it has no verdict at all, or has claims about runs and left them all open.
  [[nodiscard]] bool judged_nothing() const;
  [[nodiscard]] bool is_acceptable(std::optional<Standard> other = std::nullopt) const;
};

/// Cells of text, the first row being the heading.
using Rows = std::vector<std::vector<std::string>>;

/// The table of verdicts, and then each verdict that is not acceptable in full. `explain_all` adds the others, and
/// lists the cases of each.
std::string to_table(const Report& report, std::optional<Standard> other = std::nullopt, bool explain_all = true);

/// The measured and the stated exponent of each big-O claim in each parameter, as rows under a heading. They are those
/// of the ladder on which the claim has least to spare. Empty if no ladder was climbed.
Rows exponent_table(const Report& report);

/// A row for each case of a claim about runs. Empty if there is none.
Rows case_table(const Result& result);

/// Which hypotheses were waived, and then where the proof of each last result breaks first. Empty if none was waived.
std::vector<std::string> waiver_lines(const Report& report);

/// "85 holds, 7 refuted, 0 not acceptable".
std::string summary(const Report& report, Standard standard);

/// "1e+15 episodes", or nothing for a claim that is not about paths.
std::string describe(const Extent& extent, const Claim& claim);

/// A few words beside a verdict.
std::string remark(const Result& result);

/// The reason and the witnesses of a result, a line each.
std::vector<std::string> explain(const Result& result);

}  // namespace fedq::claims
