#pragma once

#include "sources.hpp"

namespace fedq::claims {

template <Recorded P>
std::optional<std::string_view> first_unmet(const OnRuns<P>& body, const typename P::Facts& facts) {
  const auto unmet = std::ranges::find_if_not(body.hypotheses, [&](const Hypothesis<P>& hypothesis) {
    return (hypothesis.is_on_tuning && facts.tuning_waived) || hypothesis.is_met(facts);
  });
  if (unmet == body.hypotheses.end()) return std::nullopt;
  return unmet->name;
}

struct Heard {
  Judgement outcome;
  std::optional<bool> on_event;
  Precision precision = Precision::screening;
};

template <Recorded P>
Heard hear_as_recorded(const OnRuns<P>& body, const P& path) {
  Heard heard{.outcome = evaluate(body, path), .precision = path.facts->precision};
  if (body.given.occurred) heard.on_event = certainly(body.given.occurred(path));
  return heard;
}

/// Judges claims on one path. Doubles only screen: a failure or a near miss is judged again in finer numbers.
template <Source S>
class Hearing {
 public:
  using P = typename S::PathType;

  Hearing(const S& source, Count index) : source_(source), index_(index), path_(source.path(index)) {}

  [[nodiscard]] const P& path() const { return path_; }

  /// `wanted` is the precision in which a failure must be confirmed, if that can be afforded.
  Heard hear(const OnRuns<P>& body, bool resolve_overlaps = true, Precision wanted = Precision::interval) {
    Heard heard = hear_as_recorded(body, path_);
    if (body.deltas == 0 && heard.on_event == false) return heard;
    if (const auto& failure = heard.outcome.failure; failure && failure->place.round > 0) {
      Heard early = confirm(body, heard, failure->place.round, wanted);  // the rounds after it do not matter
      if (early.outcome.failure) return early;
    }
    if (heard.outcome.failure || (resolve_overlaps && heard.outcome.unresolved))
      return confirm(body, heard, path_.length(), wanted);
    return heard;
  }

 private:
  Heard confirm(const OnRuns<P>& body, Heard heard, Count rounds, Precision wanted) {
    const auto is_settled = [&] {
      return heard.outcome.failure ? heard.precision >= wanted : !heard.outcome.unresolved;
    };
    for (const P* coarse = &path_; !is_settled();) {
      const auto [entry, is_new] = replays_.try_emplace({rounds, heard.precision});
      if (is_new) entry->second = source_.sharpen(*coarse, index_, rounds);
      if (!entry->second) break;
      coarse = &*entry->second;
      heard.outcome = evaluate(body, *coarse);
      heard.precision = coarse->facts->precision;
    }
    if (heard.precision == Precision::screening && heard.outcome.failure) {
      heard.outcome.failure.reset();
      heard.outcome.unresolved = true;
      heard.outcome.skipped = "a violation seen in doubles could not be confirmed";
    }
    return heard;
  }

  const S& source_;
  Count index_;
  P path_;
  std::map<std::pair<Count, Precision>, std::optional<P>> replays_;
};

}  // namespace fedq::claims
