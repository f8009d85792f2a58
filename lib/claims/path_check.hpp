#pragma once

#include "tally.hpp"

namespace fedq::claims {

/// Null if all hypotheses are met or waived.
const std::string* first_unmet(const OnAnyRuns& body, const CommonFacts& facts, bool waive);

/// How many times delta the claim may fail with on a case.
int deltas_on(const OnAnyRuns& body, const CommonFacts& facts);

Terms terms_of(const Claim& claim, const Source& source);

/// Judges claims on one path. Doubles only screen: a failure or a near miss is judged again in finer numbers.
class PathCheck {
 public:
  PathCheck(const Source& source, Count index) : source_(source), index_(index), path_(source.path(index)) {}

  [[nodiscard]] const CommonPath& path() const { return *path_; }

  /// `wanted` is the precision in which a failure must be confirmed, if that can be afforded.
  PathOutcome judge(const OnAnyRuns& body, bool resolve_overlaps = true, Precision wanted = Precision::interval);

  /// Adds this path to a claim's tally, with its probability if it is `weighted`.
  void add_to(Tally& tally, const OnAnyRuns& body, bool weighted, bool resolve_overlaps = true);

 private:
  /// The first `rounds` rounds in the next finer numbers, or null.
  const CommonPath* finer(const CommonPath& coarse, Count rounds);
  PathOutcome confirm(const OnAnyRuns& body, PathOutcome outcome, Count rounds, Precision wanted);

  const Source& source_;
  Count index_;
  PathPointer path_;
  std::map<std::pair<Count, Precision>, PathPointer> replays_;
};

}  // namespace fedq::claims
