#pragma once

#include "fedq/claims/case.hpp"
#include "fedq/claims/report.hpp"

namespace fedq::claims {

/// What to judge, and on what.
struct Docket {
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

  template <Recorded P>
  [[nodiscard]] bool has_claims_on() const {
    return std::ranges::any_of(claims,
                               [](const Claim& claim) { return std::holds_alternative<OnRuns<P>>(claim.body); });
  }
};

/// Hears how many of all the pieces of work are done. It may be called from any thread.
using Progress = std::function<void(Count done, Count all)>;

/// Judges every claim, on all cores. The report depends on the docket alone.
Report check(const Docket& docket, const Progress& progress = {});

/// Does the pieces of work whose number is `shard` modulo `shards`, and returns their results as JSON.
std::string check_shard(const Docket& docket, int shard, int shards, const Progress& progress = {});

/// The report of `check`, from the results of all its shards.
Report merge_shards(const Docket& docket, const std::vector<std::string>& shards);

}  // namespace fedq::claims
