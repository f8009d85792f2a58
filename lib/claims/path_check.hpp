#pragma once

#include "fedq/claims/check.hpp"
#include "tally.hpp"

namespace fedq::claims {

/// Null if all hypotheses are met or waived.
const std::string* first_unmet(const OnAnyRuns& body, const CommonFacts& facts, bool waive);

/// How many times delta the claim may fail with on a case.
int deltas_on(const OnAnyRuns& body, const CommonFacts& facts);

Terms terms_of(const Claim& claim, const Source& source);

/// One claim on the windows of one path, as far as it has seen them.
class Judging {
 public:
  explicit Judging(const OnAnyRuns& body) : body_(&body) {}

  void add(const CommonPath& window);
  /// The same with the last window added.
  [[nodiscard]] Judging with(const CommonPath& last) const;

  [[nodiscard]] const Judgement& judgement() const { return judge_.outcome(); }
  [[nodiscard]] const Extent& extent() const { return extent_; }

 private:
  const OnAnyRuns* body_;
  Judge judge_;
  Extent extent_;
  bool goes_on_ = true;
};

/// Judges claims on one path. Doubles only screen: a failure or a near miss is judged again in finer numbers. The path
/// is kept only if it is short or some claim needs it whole; otherwise all claims watch its windows go by together.
class PathCheck {
 public:
  PathCheck(const CheckRequest& request, const Source& source, Count index,
            const std::vector<const OnAnyRuns*>& bodies);

  /// As a claim sees it: whole, or its last window.
  [[nodiscard]] const CommonPath& path(const OnAnyRuns& body) const { return *views_.at(&body).last; }
  /// In the path's own numbers.
  [[nodiscard]] Judgement screen(const OnAnyRuns& body) const { return views_.at(&body).judged().judgement(); }

  /// `wanted` is the precision in which a failure must be confirmed, if that can be afforded.
  PathOutcome judge(const OnAnyRuns& body, bool resolve_overlaps = true, Precision wanted = Precision::interval);

  /// Adds this path to a claim's tally, with its probability if it is `weighted`.
  void add_to(Tally& tally, const OnAnyRuns& body, bool weighted, bool resolve_overlaps = true);

 private:
  /// The last window of the path or of a replay, and what a claim made of those before it.
  struct View {
    PathPointer last;
    Judging earlier;

    [[nodiscard]] Judging judged() const { return earlier.with(*last); }
  };

  /// The first `rounds` rounds in the next finer numbers. `last` is null if there are none.
  View finer(const OnAnyRuns& body, const CommonPath& coarse, Count rounds);
  PathOutcome confirm(const OnAnyRuns& body, PathOutcome outcome, Count rounds, Precision wanted);

  const Source& source_;
  Count index_;
  Windows windows_;
  std::map<const OnAnyRuns*, View> views_;
  std::map<std::pair<Count, Precision>, PathPointer> replays_;  // those that are whole or null
};

}  // namespace fedq::claims
