#pragma once

#include "fedq/claims/report.hpp"

namespace fedq::claims {

/// The outcomes of one claim on some paths of one case. Tallies add up, so the paths can be judged anywhere.
struct Tally {
  Count paths = 0;
  Count bit = 0;
  Count bit_on_event = 0;
  Count failed = 0;
  Count failed_on_event = 0;
  Count unresolved = 0;
  Count screened = 0;
  Count event_missed = 0;
  Count cut_short = 0;
  std::optional<Tightest> tightest;
  double constant = 0;
  std::string skipped;
  Count failing_path = -1;  // the one that failed soonest
  Count failing_round = 0;

  // Of left - right, for a mean on a sampled case.
  Count mean_paths = 0;
  double mean_sum = 0;
  double mean_square_sum = 0;
  double mean_range = 0;

  // On an exhaustive case.
  std::optional<Rational> failure_probability;
  std::optional<Truth> exact_mean;
  std::string exact_mean_text;

  /// `on_event` is none for a claim that names no event.
  void add(const Judgement& outcome, std::optional<bool> on_event, bool may_fail, Count path, Count rounds);
  void add(const Tally& other);
};

/// What a tally is held against.
struct Terms {
  std::optional<Rational> allowed;  // the failure probability, for a claim that may fail
  std::string_view event;
  bool tuning_waived = false;  // the claim's tuning is not met, so the event neither implies it nor need be likely
  bool single_path = false;
  bool has_mean = false;
};

struct Conclusion {
  Verdict verdict = Verdict::vacuous;
  std::string reason;
  bool blocks = false;  // an `undecided` that no other case can make up for
};

Conclusion conclude(const Tally& tally, const Terms& terms);

/// The tallies of each piece of work, by its number.
using Tallies = std::map<Count, std::vector<Tally>>;

std::string to_json(const Tallies& tallies);
Tallies tallies_from_json(const std::string& text);

}  // namespace fedq::claims
