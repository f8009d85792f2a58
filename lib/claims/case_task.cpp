#include "fedq/claims/statistics.hpp"
#include "path_check.hpp"
#include "task.hpp"

namespace fedq::claims {
namespace {

constexpr Count most_pieces = 16;
constexpr Count longest_shown_path = 16;
constexpr Count paths_per_candidate = 12;
constexpr Count work_for_shrinking = 60'000;
constexpr Count work_for_climbing = 400'000;
constexpr Count most_paths_for_a_rate = 1000;
constexpr double level_of_a_candidate = 1e-6;  // as a share of the usual; there are fewer than a million looks in all

/// A case, with the tally of its first paths.
struct Tried {
  std::shared_ptr<const Source> source;
  Tally tally;
};

/// Walks from a case through its neighbours, for one claim, until a budget of work is spent.
struct Walk {
  const CheckRequest& request;
  const Claim& claim;
  Count most_paths;
  Count budget;

  /// Judges the first paths of a case that meets the hypotheses, for as long as `goes_on`.
  std::optional<Tried> attempt(const AnyCase& of, std::predicate<const Tried&> auto goes_on) {
    const OnAnyRuns& body = *claim.on_runs();
    try {
      Tried tried{of.open({request.seed, request.effort, body.once_per_case ? 1 : most_paths})};
      const Source& source = *tried.source;
      budget -= source.cost_of_setup;
      if (first_unmet(body, source.facts()) != nullptr) return std::nullopt;
      const bool is_exhaustive = !source.weights.empty();
      for (Count index = 0; index < source.paths && (is_exhaustive || index == 0 || goes_on(tried)); ++index) {
        PathCheck check(source, index);
        budget -= check.path().length() * source.cost_of_round;
        check.add_to(tried.tally, body, is_exhaustive, false);
      }
      return tried;
    } catch (const InputError&) {  // a changed case need not be a valid one
      budget -= paths_per_candidate;
      return std::nullopt;
    }
  }

  [[nodiscard]] bool is_refuted(const Tried& tried) const {
    if (tried.tally.failed == 0) return false;
    Terms terms = terms_of(claim, *tried.source);
    terms.share_of_level = level_of_a_candidate;
    return conclude(tried.tally, terms).verdict == Verdict::refuted;
  }

  /// Whether the case refutes the claim, and not much later than `best`, which it then replaces.
  bool improves(const AnyCase& of, Tried& best) {
    const auto tried = attempt(of, [&](const Tried& so_far) {
      const Tally& tally = so_far.tally;
      const bool is_promising =
          tally.paths < paths_per_candidate ||
          certainly(tally.failed > claim.on_runs()->deltas * so_far.source->facts().delta * tally.paths);
      return is_promising && budget > 0 && !is_refuted(so_far);
    });
    if (!tried || !is_refuted(*tried) || tried->tally.failing_round > 2 * best.tally.failing_round + 2) return false;
    best = *tried;
    return true;
  }
};

/// The simplest case that is found which refutes the claim by itself.
Tried shrink(const CheckRequest& request, const Claim& claim, Tried best) {
  const bool by_rate = !is_refuted_by_one_path(best.tally, terms_of(claim, *best.source));
  Walk walk{request, claim, by_rate ? most_paths_for_a_rate : paths_per_candidate,
            work_for_shrinking * (by_rate ? 10 : 1)};
  if (best.tally.failing_round > 0) {
    if (const auto shorter = best.source->shortened(best.tally.failing_path, best.tally.failing_round))
      walk.improves(*shorter, best);
  }
  // Going on from the place of the last success, and not from the start, keeps this linear in the size of the model.
  std::vector<AnyCase> candidates = best.source->simpler();
  for (std::size_t next = 0, misses = 0; misses < candidates.size() && walk.budget > 0;) {
    next %= candidates.size();
    if (walk.improves(candidates[next], best)) {
      candidates = best.source->simpler();
      misses = 0;
    } else {
      ++next;
      ++misses;
    }
  }
  return best;
}

/// The case of greatest ratio that is found, if there is another.
std::optional<AnyCase> summit_of(const CheckRequest& request, const Claim& claim, const Source& from) {
  Walk walk{request, claim, paths_per_candidate, work_for_climbing * (request.effort == Effort::full ? 8 : 1)};
  const auto attempt = [&](const AnyCase& of) { return walk.attempt(of, [](const Tried&) { return true; }); };
  const auto height = [](const std::optional<Tried>& tried) {
    return tried && tried->tally.tightest ? tried->tally.tightest->ratio : -1;
  };
  Random random(request.seed, 0, 1);
  if (Random probe = random; !from.mutated(probe)) return std::nullopt;
  std::shared_ptr<const Source> best;
  for (double top = height(attempt(from.subject())); walk.budget > 0;) {
    const auto next = attempt((best ? *best : from).mutated(random).value());
    if (height(next) < std::max(top, 0.0)) continue;  // level moves are taken, to cross plateaus
    top = height(next);
    best = next->source;
  }
  return best ? std::optional(best->subject()) : std::nullopt;
}

class CaseTask final : public Task {
 public:
  CaseTask(const CheckRequest& request, const AnyCase& on, const Opening& how, std::optional<int> only = std::nullopt)
      : request_(request), source_(on.open(how)) {
    name = on.name();
    defect = source_->defect;
    for (int claim = 0; claim < std::ssize(request.claims); ++claim) {
      if (!request.claims[claim].is_on(on.kind()) || only.value_or(claim) != claim) continue;
      if (const std::string* hypothesis = first_unmet(body(claim), source_->facts())) {
        unmet[claim] = *hypothesis;
      } else {
        judged.push_back(claim);
      }
    }
  }

  [[nodiscard]] Count pieces() const override {
    if (judged.empty()) return 0;
    return request_.only_path || !source_->weights.empty() ? 1 : std::min(most_pieces, source_->paths);
  }

  [[nodiscard]] std::vector<Tally> run(Count piece) const override {
    const auto only = request_.only_path;
    const Count first = only.value_or(source_->paths * piece / pieces());
    const Count end = only ? first + 1 : source_->paths * (piece + 1) / pieces();
    std::vector<Tally> tallies(judged.size());
    for (Count index = first; index < end && defect.empty(); ++index) {
      std::optional<PathCheck> check;
      for (std::size_t i = 0; i < tallies.size(); ++i) {
        if (body(judged[i]).once_per_case && index != only.value_or(0)) continue;
        if (!check) check.emplace(*source_, index);
        check->add_to(tallies[i], body(judged[i]), !source_->weights.empty() && !only);
      }
    }
    return tallies;
  }

  [[nodiscard]] Terms terms(const Claim& claim) const override {
    Terms terms = terms_of(claim, *source_);
    terms.single_path |= request_.only_path.has_value();
    return terms;
  }

  [[nodiscard]] Witness counterexample(const Claim& claim, const Tally& tally) const override {
    if (tally.failing_path < 0) return witness_on(*source_, "the mean over the paths of " + name, std::nullopt);
    const auto [source, failures] =
        terms(claim).single_path ? Tried{source_, tally} : shrink(request_, claim, {source_, tally});
    Witness witness = witness_on(*source, failures.failure, failures.failing_path);
    if (const Terms own = terms_of(claim, *source);
        !terms(claim).single_path && !is_refuted_by_one_path(failures, own)) {
      witness.on = source->subject().open({request_.seed, request_.effort, failures.paths})->subject();
      witness.only_path.reset();
      witness.rate = conclude(failures, own).reason;
    }
    if (source->is_one_run) return witness;
    PathCheck check(*source, failures.failing_path);
    if (source->can_sharpen) {
      PathOutcome outcome = check.judge(*claim.on_runs(), true, Precision::exact);
      if (!outcome.judgement.failure) outcome = check.judge(*claim.on_runs());  // rounding the bonus up removed it
      witness.what = fmt::format("{}, confirmed {}", describe(outcome.judgement.failure.value()),
                                 outcome.precision == Precision::exact ? "exactly" : "by intervals");
    }
    if (failures.failing_round > 0 && failures.failing_round <= longest_shown_path)
      witness.path = source->narrate(check.path(), failures.failing_round);
    if (std::ssize(witness.path) > longest_shown_path) witness.path.clear();
    return witness;
  }

  [[nodiscard]] Witness witness(const std::optional<Tightest>& tightest) const override {
    return witness_on(*source_, tightest_text(tightest), tightest ? tightest->path : request_.only_path.value_or(0));
  }

  [[nodiscard]] TaskPointer climb(int claim, const Tightest& /*from*/) const override {
    const auto summit = summit_of(request_, request_.claims[claim], *source_);
    const Opening how{request_.seed, request_.effort, std::max(paths_per_candidate, source_->paths)};
    return summit ? std::make_shared<CaseTask>(request_, *summit, how, claim) : nullptr;
  }

  [[nodiscard]] TaskPointer with_more_paths(int claim) const override {
    const Count affordable = source_->affordable_paths() * (request_.effort == Effort::full ? 64 : 8);
    const Count paths =
        std::min(affordable, std::max(4 * source_->paths, paths_within(source_->facts().delta.upper(), affordable)));
    if (request_.only_path || paths <= source_->paths) return nullptr;
    return std::make_shared<CaseTask>(request_, source_->subject(),
                                      Opening{request_.seed, request_.effort, paths, Method::sampled}, claim);
  }

 private:
  [[nodiscard]] const OnAnyRuns& body(int claim) const { return *request_.claims[claim].on_runs(); }

  [[nodiscard]] Witness witness_on(const Source& source, std::string what, std::optional<Count> path) const {
    return {.what = std::move(what),
            .model = source.model(),
            .settings = source.settings(),
            .on = source.subject(),
            .seed = request_.seed,
            .only_path = path};
  }

  const CheckRequest& request_;
  std::shared_ptr<const Source> source_;
};

}  // namespace

TaskPointer case_task(const CheckRequest& request, const AnyCase& on) {
  if (!request.has_claims_on(on.kind())) return nullptr;
  return std::make_shared<CaseTask>(request, on, Opening{request.seed, request.effort});
}

}  // namespace fedq::claims
