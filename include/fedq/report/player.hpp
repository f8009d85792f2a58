#pragma once

#include "fedq/core/progress.hpp"
#include "fedq/episodic/round_ends.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/report/json.hpp"
#include "fedq/report/patience.hpp"
#include "fedq/trace/writer.hpp"

namespace fedq::reports {

/// Paths `first` to `end` - 1 of a learner, on a model of either kind.
struct RunRequest {
  claims::Overrides overrides;
  std::uint64_t seed = 0;
  Count first = 0;
  Count end = 1;
  std::optional<Sampling> sampling;  // by default the leap sampler, where the schedule allows it
  Schedule schedule;
  bool has_worst_starts = false;  // in place of the schedule's adversary, that of `worst_starts` for the model
  Count most_rounds = limits::steps;
  Given shown;  // beside the settings
  std::vector<std::string> notes;
  std::function<TriggerType(const EpisodicMdp&, const Parameters&)> trigger_types;  // for the CSV
  Patience patience;
};

/// Where the results go. Only `results` must be given.
struct Logs {
  trace::Sink results;
  trace::Sink trace;
  trace::Sink csv;
  Progress progress;
  /// Is given each path's last Q, by triple or pair, and V, from any thread. A discounted run has the greedy V.
  std::function<void(Count path, const Shape& shape, std::vector<double> q, std::vector<double> v)> tables;
};

/// A row or a line of JSON for each path. A shard has a line of the settings, in the first only, and then the results.
enum class Wording : std::uint8_t { table, json, first_shard, later_shard };

/// Plays the paths, on all cores unless they are logged, and writes their results in order.
void simulate(const Mdp& mdp, const RunRequest& request, Wording wording, const Logs& logs);

/// Takes the lines of all the shards in order, and writes what one run would have.
trace::Sink shard_joiner(Wording wording, trace::Sink write);

}  // namespace fedq::reports
