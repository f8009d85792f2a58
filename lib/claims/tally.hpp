#pragma once

#include "fedq/claims/report.hpp"

namespace fedq::claims {

/// One claim on one path or point.
struct PathOutcome {
  Judgement judgement;
  std::optional<Truth> on_event;  // none for a claim that names no event
  bool may_fail = false;
  Precision precision = Precision::screening;
  Extent extent;
  bool is_cut = false;
};

/// "1 <= 0 is false (round 3)".
std::string describe(const Judgement::Failure& failure);

/// Sums over the paths of a big-O claim's constants.
struct Ratios {
  Count paths = 0;
  double sum = 0;
  double square_sum = 0;
  double left_sum = 0;
  double order_sum = 0;
  double greatest = 0;

  void add(const Ratios& other);
  [[nodiscard]] Reading reading(double value, bool has_noise) const;
};

/// The outcomes of one claim on some paths of one case. Tallies add up, so the paths can be judged anywhere.
struct Tally {
  Count paths = 0;
  Count nontrivial = 0;
  Count nontrivial_on_event = 0;
  Count failed = 0;
  Count failed_on_event = 0;
  Count unresolved = 0;
  Count screened = 0;
  Count event_missed = 0;
  Count event_unknown = 0;  // on a path that failed
  Count cut_short = 0;
  Extent extent;
  std::optional<Tightest> tightest;
  Ratios ratios;
  std::string skipped;
  std::string partial;
  std::string note;
  Count failing_path = -1;  // the one that failed soonest, on the event if any did
  Count failing_round = 0;
  std::string failure;

  Count nonzero_means = 0;  // paths on which the left side of a mean was not 0
  // Of left - right, for a mean on a sampled case.
  Count mean_paths = 0;
  double mean_sum = 0;
  double mean_square_sum = 0;
  double mean_range = 0;

  // On an exhaustive case.
  std::optional<Rational> failure_probability;
  std::optional<Truth> exact_mean;
  std::string exact_mean_text;
  std::pair<Real, Real> exact_sides;  // while its paths are being added

  /// A path of an exhaustive case comes with its probability.
  void add(PathOutcome found, Count path, const Rational* weight = nullptr);
  void add(const Tally& other);
};

/// What a tally is held against.
struct Terms {
  std::optional<Rational> allowed;  // the failure probability, for a claim that may fail
  std::string_view event;
  std::string_view unit;            // of a path's reach
  std::vector<std::string> waived;  // hypotheses; without them the event neither implies the claim nor need be likely
  bool order_only = false;          // a big-O claim on a learner that its explicit constants were not derived for
  bool single_path = false;
  bool has_mean = false;
  bool is_optional = false;
  bool is_recorded = false;
  Count repeats = 0;          // of the paths
  double share_of_level = 1;  // less for each further look at the same case
};

struct Conclusion {
  Verdict verdict = Verdict::vacuous;
  std::string reason;
  bool blocks = false;  // an `undecided` that no other case can make up for
  bool wants_paths = false;
};

Conclusion conclude(const Tally& tally, const Terms& terms);

/// Whether the tally's failing path is enough, or else it takes the rate of failure.
inline bool is_refuted_by_one_path(const Tally& tally, const Terms& terms) {
  return !terms.allowed || (terms.waived.empty() && tally.failed_on_event > 0);
}

/// The tallies of each piece of work, by its number.
using Tallies = std::map<Count, std::vector<Tally>>;

std::string to_json(const Tallies& tallies);
Tallies tallies_from_json(const std::string& text);

}  // namespace fedq::claims
