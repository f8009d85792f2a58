#pragma once

#include "fedq/claims/case.hpp"
#include "fedq/claims/report.hpp"
#include "fedq/core/progress.hpp"

namespace fedq::claims {

/// What to judge, and on what.
struct CheckRequest {
  std::vector<Claim> claims;
  std::vector<AnyCase> cases;
  std::uint64_t seed = 0;
  Effort effort = Effort::quick;
  std::optional<Count> only_path;   // of each case
  std::optional<Point> only_point;  // of each arithmetic claim
  bool runs_experiments = true;     // the claims that make their own runs, whatever the cases
  bool search = false;              // also climb toward each claim's greatest ratio

  bool keeps_worst_cases = false;     // as a search does
  std::vector<std::string> required;  // the ids of claims that may not be left open

  Standard standard = Standard::as_expected;

  bool waive = false;  // judge claims outside their hypotheses on the learner; set it before `choose_cases`

  Windows windows;  // their sizes; the full effort has a longer first one

  [[nodiscard]] bool has_claims_on(const AnyCase& on) const {
    return std::ranges::any_of(claims, [&](const Claim& claim) { return is_judged_on(claim, on); });
  }
};

/// What a user wants the claims judged on: the first of these that is given, or else the built-in cases.
struct Subject {
  std::vector<RecordedCase> recorded;
  std::optional<Mdp> mdp;
  std::optional<std::string> case_name;
  std::optional<RunKind> only_kind;  // of the built-in cases
  Overrides overrides;
  bool strict = false;
};

/// Sets the cases, and which verdicts are acceptable on them: the expected ones only if the user changed nothing.
void choose_cases(CheckRequest& request, const Subject& subject);

/// A rough forecast of the seconds on one core. It decides only whether to ask before a long check.
double forecast_seconds(const CheckRequest& request);

/// Judges every claim, on all cores. The report depends on the request alone.
Report check(const CheckRequest& request, const Progress& progress = {});

/// Does the pieces of work whose number is `shard` modulo `shards`, and returns their results as JSON.
std::string check_shard(const CheckRequest& request, int shard, int shards, const Progress& progress = {});

/// The report of `check`, from the results of all its shards.
Report merge_shards(const CheckRequest& request, const std::vector<std::string>& shards);

}  // namespace fedq::claims
