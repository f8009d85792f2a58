#pragma once

#include "fedq/request/request.hpp"

namespace fedq::request {

struct Checked {
  claims::Report report;
  reports::Heading heading;
  std::string title;               // of its page
  std::vector<std::string> lines;  // above the verdicts: the heading's, and what was saved

  /// By `expect`, if that was given.
  [[nodiscard]] bool is_acceptable() const {
    return heading.comparison ? heading.comparison->is_acceptable() : report.is_acceptable();
  }
};

/// Judges the claims, and writes the files of `junit`, `report` and `save`.
Checked check(const Request& request, const Papers& papers);

/// The results of one part of that check.
std::string check_shard(const Request& request, const Papers& papers, Shard shard);

/// What `check` gives, from the results of all its parts. `merge` names the files to write, and its words those read.
Checked merge_shards(const Request& request, const Papers& papers, const std::vector<std::string>& results,
                     const Request& merge);

std::string to_table(const Checked& checked);

/// None if the witness's input is gone.
std::optional<Replay> replay_of(const claims::Claim& claim, const claims::Witness& witness, const Request& check);

}  // namespace fedq::request
