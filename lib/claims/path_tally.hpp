#pragma once

#include "hearing.hpp"

namespace fedq::claims {

/// One claim's tally on the paths of one source, as they are heard.
template <Source S>
class PathTally {
 public:
  using Body = OnRuns<typename S::PathType>;

  /// With `weighted`, every path of an exhaustive case will be added, each with its probability.
  PathTally(const S& source, const Body& body, bool weighted) : source_(source), body_(body), weighted_(weighted) {}

  void add(Hearing<S>& hearing, Count index, bool resolve_overlaps = true) {
    // After one overlap that finer numbers could not resolve, the others are not worth a replay.
    const Heard heard = hearing.hear(body_, resolve_overlaps && tally_.unresolved == 0);
    tally_.add(heard, index);
    if (!weighted_) return;
    const Rational& weight = source_.weights()[index];
    if (heard.outcome.failure) failure_ += weight;
    if (const auto& mean = heard.outcome.mean) {
      if (!mean_) mean_ = {.is_identity = mean->is_identity};
      mean_->left += weight * mean->left;
      mean_->right += weight * mean->right;
    }
  }

  [[nodiscard]] Tally tally() const {
    Tally tally = tally_;
    if (weighted_) tally.failure_probability = failure_;
    if (!mean_) return tally;
    tally.exact_mean = mean_->is_identity ? equals(mean_->left, mean_->right) : mean_->left <= mean_->right;
    tally.exact_mean_text = fmt::format("the exact means are {} and {}", to_text(mean_->left), to_text(mean_->right));
    return tally;
  }

 private:
  const S& source_;
  const Body& body_;
  bool weighted_;
  Tally tally_;
  Rational failure_;
  std::optional<Judgement::Mean> mean_;
};

}  // namespace fedq::claims
