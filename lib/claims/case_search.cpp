#include "case_search.hpp"

#include "core/shrinking.hpp"
#include "path_check.hpp"

namespace fedq::claims {
namespace {

constexpr Count work_for_shrinking = 60'000;
constexpr Count work_for_climbing = 400'000;
constexpr Count most_paths_for_a_rate = 1000;
constexpr double level_of_a_candidate = 1e-6;  // as a share of the usual; there are fewer than a million looks in all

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
      if (first_unmet(body, source.facts(), request.waive) != nullptr) return std::nullopt;
      const bool is_exhaustive = !source.weights.empty();
      for (Count index = 0; index < source.paths && (is_exhaustive || index == 0 || goes_on(tried)); ++index) {
        PathCheck check(request, source, index, {&body});
        budget -= check.path(body).length() * source.cost_of_round;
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
      const OnAnyRuns& body = *claim.on_runs();
      const int deltas = deltas_on(body, so_far.source->facts());
      const bool is_promising = tally.paths < paths_per_candidate ||
                                certainly(tally.failed > deltas * so_far.source->facts().delta * tally.paths);
      return is_promising && budget > 0 && !is_refuted(so_far);
    });
    if (!tried || !is_refuted(*tried) || tried->tally.failing_round > 2 * best.tally.failing_round + 2) return false;
    best = *tried;
    return true;
  }
};

}  // namespace

Tried shrink(const CheckRequest& request, const Claim& claim, Tried best) {
  const bool by_rate = !is_refuted_by_one_path(best.tally, terms_of(claim, *best.source));
  Walk walk{request, claim, by_rate ? most_paths_for_a_rate : paths_per_candidate,
            work_for_shrinking * (by_rate ? 10 : 1)};
  if (best.tally.failing_round > 0) {
    if (const auto shorter = best.source->shortened(best.tally.failing_path, best.tally.failing_round))
      walk.improves(*shorter, best);
  }
  descend([&] { return best.source->simpler(); }, [&](const AnyCase& each) { return walk.improves(each, best); },
          [&] { return walk.budget > 0; });
  return best;
}

std::optional<AnyCase> summit_of(const CheckRequest& request, const Claim& claim, const Source& from) {
  Walk walk{request, claim, paths_per_candidate, work_for_climbing * (request.effort == Effort::full ? 8 : 1)};
  const auto attempt = [&](const AnyCase& of) { return walk.attempt(of, [](const Tried&) { return true; }); };
  const auto height = [](const std::optional<Tried>& tried) {
    return tried && tried->tally.tightest ? tried->tally.tightest->ratio : -1;
  };
  Random random(request.seed, 0, 1);
  if (Random probe = random; !from.mutated(probe)) return std::nullopt;
  std::shared_ptr<const Source> best;
  const auto can_still_climb = [&](const Tried&) { return walk.budget > 0; };
  for (double top = height(walk.attempt(from.subject(), can_still_climb)); walk.budget > 0;) {
    const auto next = attempt((best ? *best : from).mutated(random).value());
    if (height(next) < std::max(top, 0.0)) continue;  // level moves are taken, to cross plateaus
    top = height(next);
    best = next->source;
  }
  return best ? std::optional(best->subject()) : std::nullopt;
}

}  // namespace fedq::claims
