#include "path_check.hpp"

namespace fedq::claims {
namespace {

bool is_another_learner(const OnAnyRuns& body, const CommonFacts& facts) {
  return std::ranges::any_of(body.hypotheses, [&](const Hypothesis<CommonPath>& hypothesis) {
    return hypothesis.about == About::learner && !hypothesis.is_met(facts);
  });
}

/// If not, the event is hidden or no longer implies the claim, and what is left of it is its probability.
bool uses_event(const OnAnyRuns& body, const CommonFacts& facts) {
  const Event<CommonPath>& event = body.given;
  if (!event.occurred || (event.is_seen && !event.is_seen(facts))) return false;
  return (body.deltas == 0 && event.deltas == 0) || !is_another_learner(body, facts);
}

}  // namespace

int deltas_on(const OnAnyRuns& body, const CommonFacts& facts) {
  return body.deltas > 0 || uses_event(body, facts) ? body.deltas : body.given.deltas;
}

const std::string* first_unmet(const OnAnyRuns& body, const CommonFacts& facts, bool waive) {
  const auto unmet = std::ranges::find_if_not(body.hypotheses, [&](const Hypothesis<CommonPath>& hypothesis) {
    return (hypothesis.about != About::the_case && waive) ||
           (hypothesis.about == About::tuning && facts.tuning_waived) || hypothesis.is_met(facts);
  });
  return unmet == body.hypotheses.end() ? nullptr : &unmet->name;
}

Terms terms_of(const Claim& claim, const Source& source) {
  const OnAnyRuns& body = *claim.on_runs();
  std::vector<std::string> waived;
  for (const Hypothesis<CommonPath>& hypothesis : body.hypotheses) {
    if (!hypothesis.is_met(source.facts())) waived.push_back(hypothesis.name);
  }
  const int deltas = deltas_on(body, source.facts());
  return {.allowed = deltas > 0 ? std::optional((deltas * source.facts().delta).upper()) : std::nullopt,
          .event = body.given.name,
          .unit = body.kind.unit,
          .waived = std::move(waived),
          .order_only = claim.kind == Kind::big_o && is_another_learner(body, source.facts()),
          .single_path = source.is_one_run,
          .has_mean = claim.kind == Kind::mean,
          .is_optional = source.is_optional,
          .is_recorded = source.is_recorded,
          .repeats = source.repeats};
}

PathOutcome PathCheck::judge(const OnAnyRuns& body, bool resolve_overlaps, Precision wanted) {
  PathOutcome outcome{.judgement = evaluate(body, *path_),
                      .may_fail = deltas_on(body, source_.facts()) > 0,
                      .precision = source_.facts().precision};
  if (!body.once_per_case) {
    outcome.extent = {path_->length(), path_->reach()};
    outcome.is_cut = path_->is_cut;
  }
  const auto& failure = outcome.judgement.failure;
  for (const CommonPath* path = uses_event(body, source_.facts()) ? path_.get() : nullptr; path != nullptr;
       path = finer(*path, path_->length())) {
    outcome.on_event = body.given.occurred(*path);
    if (outcome.on_event != Truth::unknown || !(resolve_overlaps || failure)) break;
  }
  if (!source_.can_sharpen || (!outcome.may_fail && outcome.on_event == Truth::no)) return outcome;
  if (failure && failure->place.round > 0) {
    PathOutcome early = confirm(body, outcome, failure->place.round, wanted);  // the rounds after it do not matter
    if (early.judgement.failure) return early;
  }
  return failure || (resolve_overlaps && outcome.judgement.unresolved) ? confirm(body, outcome, path_->length(), wanted)
                                                                       : outcome;
}

void PathCheck::add_to(Tally& tally, const OnAnyRuns& body, bool weighted, bool resolve_overlaps) {
  // After one overlap that finer numbers could not resolve, the others are not worth a replay.
  tally.add(judge(body, resolve_overlaps && tally.unresolved == 0), index_,
            weighted ? &source_.weights[index_] : nullptr);
}

const CommonPath* PathCheck::finer(const CommonPath& coarse, Count rounds) {
  const auto [entry, is_new] = replays_.try_emplace({rounds, coarse.common_facts()->precision});
  if (is_new) entry->second = source_.sharpen(coarse, index_, rounds);
  return entry->second.get();
}

PathOutcome PathCheck::confirm(const OnAnyRuns& body, PathOutcome outcome, Count rounds, Precision wanted) {
  Judgement& judgement = outcome.judgement;
  const auto is_settled = [&] { return judgement.failure ? outcome.precision >= wanted : !judgement.unresolved; };
  for (const CommonPath* path = path_.get(); !is_settled() && (path = finer(*path, rounds)) != nullptr;) {
    judgement = evaluate(body, *path);
    outcome.precision = path->common_facts()->precision;
  }
  if (outcome.precision == Precision::screening && judgement.failure) {
    judgement.failure.reset();
    judgement.unresolved = true;
    judgement.skipped = "a violation seen in doubles could not be confirmed";
  }
  return outcome;
}

}  // namespace fedq::claims
