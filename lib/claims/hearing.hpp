#pragma once

#include "sources.hpp"
#include "tally.hpp"

namespace fedq::claims {

template <Recorded P>
std::optional<std::string_view> first_unmet(const OnRuns<P>& body, const typename P::Facts& facts) {
  const auto unmet = std::ranges::find_if_not(body.hypotheses, [&](const Hypothesis<P>& hypothesis) {
    return (hypothesis.is_on_tuning && facts.tuning_waived) || hypothesis.is_met(facts);
  });
  if (unmet == body.hypotheses.end()) return std::nullopt;
  return unmet->name;
}

template <Recorded P>
Terms terms_of(const Claim& claim, const typename P::Facts& facts) {
  const auto& body = std::get<OnRuns<P>>(claim.body);
  const auto is_met = [&](const Hypothesis<P>& hypothesis) { return hypothesis.is_met(facts); };
  return {.allowed = body.deltas > 0 ? std::optional<Rational>(body.deltas * facts.parameters.delta) : std::nullopt,
          .event = body.given.name,
          .unit = std::same_as<P, Path> ? "episodes" : "samples",
          .tuning_waived = !std::ranges::all_of(body.hypotheses, is_met),
          .has_mean = claim.kind == Kind::mean};
}

template <Recorded P>
Heard hear_as_recorded(const OnRuns<P>& body, const P& path) {
  Heard heard{.outcome = evaluate(body, path), .may_fail = body.deltas > 0, .precision = path.facts->precision};
  if (body.given.occurred) heard.on_event = body.given.occurred(path);
  if (body.once_per_case) return heard;
  heard.rounds = path.length();
  heard.reach = path.reach();
  heard.is_cut = path.is_cut();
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
    if (heard.on_event == Truth::unknown && (resolve_overlaps || heard.outcome.failure))
      heard.on_event = replayed_event(body.given);
    if (!heard.may_fail && heard.on_event == Truth::no) return heard;
    if (const auto& failure = heard.outcome.failure; failure && failure->place.round > 0) {
      Heard early = confirm(body, heard, failure->place.round, wanted);  // the rounds after it do not matter
      if (early.outcome.failure) return early;
    }
    if (heard.outcome.failure || (resolve_overlaps && heard.outcome.unresolved))
      return confirm(body, heard, path_.length(), wanted);
    return heard;
  }

 private:
  /// The first `rounds` rounds in the next finer numbers, or null.
  const P* finer(const P& coarse, Count rounds) {
    const auto [entry, is_new] = replays_.try_emplace({rounds, coarse.facts->precision});
    if (is_new) entry->second = source_.sharpen(coarse, index_, rounds);
    return entry->second ? &*entry->second : nullptr;
  }

  Truth replayed_event(const Event<P>& event) {
    for (const P* path = &path_; (path = finer(*path, path_.length())) != nullptr;) {
      if (const Truth truth = event.occurred(*path); truth != Truth::unknown) return truth;
    }
    return Truth::unknown;
  }

  Heard confirm(const OnRuns<P>& body, Heard heard, Count rounds, Precision wanted) {
    const auto is_settled = [&] {
      return heard.outcome.failure ? heard.precision >= wanted : !heard.outcome.unresolved;
    };
    for (const P* coarse = &path_; !is_settled() && (coarse = finer(*coarse, rounds)) != nullptr;) {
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
