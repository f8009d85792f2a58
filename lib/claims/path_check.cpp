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

void Judging::add(const CommonPath& window) {
  const CommonFacts& facts = *window.common_facts();
  if (window.starts_here()) judge_ = Judge(body_->once_per_case ? 0 : facts.blur);
  if (!window.ends_here && uses_event(*body_, facts)) body_->given.occurred(window);  // so that it keeps up
  if (body_->reads == Reads::start && !window.starts_here()) return;
  extent_ = {window.length(), window.reach()};
  goes_on_ = goes_on_ && judge_window([&](Judge& judge) { body_->check(window, judge); }, judge_);
  if (body_->reads == Reads::start && !window.ends_here) {
    const std::string& part = judgement().partial;
    judge_.only(fmt::format("in the first {} rounds{}{}", window.length(), part.empty() ? "" : ", ", part));
  }
}

Judging Judging::with(const CommonPath& last) const {
  Judging all = *this;
  all.add(last);
  return all;
}

PathCheck::PathCheck(const CheckRequest& request, const Source& source, Count index,
                     const std::vector<const OnAnyRuns*>& bodies)
    : source_(source),
      index_(index),
      windows_{request.windows.first * (request.effort == Effort::full ? 16 : 1), request.windows.later} {
  const PathPointer kept = std::ranges::all_of(bodies, &OnAnyRuns::streams) ? nullptr : source.path(index, {});
  std::vector<View*> watching;
  for (const OnAnyRuns* body : bodies) {
    View& view = views_.try_emplace(body, View{kept, Judging(*body)}).first->second;
    if (body->streams() && (!kept || (kept->is_cut && source.streams_further))) watching.push_back(&view);
  }
  if (watching.empty()) return;
  const auto show = [&](const CommonPath& window) {
    for (View* view : watching) view->earlier.add(window);
  };
  const PathPointer last = source.path(index, {windows_.first, windows_.later, show});
  for (View* view : watching) view->last = last;
}

PathOutcome PathCheck::judge(const OnAnyRuns& body, bool resolve_overlaps, Precision wanted) {
  const View& own = views_.at(&body);
  const Judging judged = own.judged();
  PathOutcome outcome{.judgement = judged.judgement(),
                      .may_fail = deltas_on(body, source_.facts()) > 0,
                      .precision = source_.facts().precision};
  if (!body.once_per_case) {
    outcome.extent = judged.extent();
    outcome.is_cut = own.last->is_cut;
  }
  const auto& failure = outcome.judgement.failure;
  for (PathPointer path = uses_event(body, source_.facts()) ? own.last : nullptr; path != nullptr;
       path = finer(body, *path, own.last->length()).last) {
    outcome.on_event = body.given.occurred(*path);
    if (outcome.on_event != Truth::unknown || !(resolve_overlaps || failure)) break;
  }
  if (!source_.can_sharpen || (!outcome.may_fail && outcome.on_event == Truth::no)) return outcome;
  if (failure && failure->place.round > 0) {
    PathOutcome early = confirm(body, outcome, failure->place.round, wanted);  // the rounds after it do not matter
    if (early.judgement.failure) return early;
  }
  return failure || (resolve_overlaps && outcome.judgement.unresolved)
             ? confirm(body, outcome, judged.extent().rounds, wanted)
             : outcome;
}

void PathCheck::add_to(Tally& tally, const OnAnyRuns& body, bool weighted, bool resolve_overlaps) {
  // After one overlap that finer numbers could not resolve, the others are not worth a replay.
  tally.add(judge(body, resolve_overlaps && tally.unresolved == 0), index_,
            weighted ? &source_.weights[index_] : nullptr);
}

PathCheck::View PathCheck::finer(const OnAnyRuns& body, const CommonPath& coarse, Count rounds) {
  const std::pair key(rounds, coarse.common_facts()->precision);
  View view{nullptr, Judging(body)};
  if (const auto known = replays_.find(key); known != replays_.end()) return {known->second, view.earlier};
  Windows windows = windows_;
  if (!path(body).is_whole()) windows.take = [&](const CommonPath& window) { view.earlier.add(window); };
  view.last = source_.sharpen(coarse, index_, rounds, windows);
  if (!view.last || view.last->is_whole()) replays_[key] = view.last;
  return view;
}

PathOutcome PathCheck::confirm(const OnAnyRuns& body, PathOutcome outcome, Count rounds, Precision wanted) {
  Judgement& judgement = outcome.judgement;
  const auto is_settled = [&] { return judgement.failure ? outcome.precision >= wanted : !judgement.unresolved; };
  for (View view{views_.at(&body).last, Judging(body)};
       !is_settled() && (view = finer(body, *view.last, rounds)).last;) {
    judgement = view.judged().judgement();
    outcome.precision = view.last->common_facts()->precision;
  }
  if (outcome.precision == Precision::screening && judgement.failure) {
    judgement.failure.reset();
    judgement.unresolved = true;
    judgement.skipped = "a violation seen in doubles could not be confirmed";
  }
  return outcome;
}

}  // namespace fedq::claims
