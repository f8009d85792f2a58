#pragma once

#include "budget.hpp"
#include "fedq/claims/check.hpp"
#include "fedq/core/error.hpp"
#include "neighbours.hpp"
#include "path_tally.hpp"

namespace fedq::claims {

/// One walk from a case through its neighbours, for one claim, until a budget of work is spent.
template <Source S>
class CaseSearch {
 public:
  using C = typename S::CaseType;
  using Body = OnRuns<typename S::PathType>;

  /// A case that refutes the claim, with the tally of its first paths that does.
  struct Refuting {
    C of;
    Tally tally;
  };

  CaseSearch(const Docket& docket, const Claim& claim)
      : docket_(docket), claim_(claim), body_(std::get<Body>(claim.body)) {}

  /// The simplest refutation that is found from this one.
  Refuting shrink(const S& from, const Tally& tally) {
    Refuting best{from.subject(), tally};
    if (docket_.only_path) return best;
    const bool by_rate = !is_refuted_by_one_path(tally, terms_of<typename S::PathType>(claim_, from.facts()));
    budget_ = work_for_shrinking * (by_rate ? 10 : 1);
    most_paths_ = by_rate ? most_paths_for_a_rate : paths_per_candidate;
    if (tally.failing_round > 0) refutes(from.shortened(from.path(tally.failing_path), tally.failing_round), best);
    // Going on from the place of the last success, and not from the start, keeps this linear in the size of the model.
    std::vector<C> candidates = simpler(best.of);
    for (std::size_t next = 0, misses = 0; misses < candidates.size() && budget_ > 0;) {
      if (refutes(candidates[next % candidates.size()], best)) {
        next %= candidates.size();
        candidates = simpler(best.of);
        misses = 0;
      } else {
        ++next;
        ++misses;
      }
    }
    return best;
  }

  /// The case of greatest ratio that is found from this one.
  C climb(const S& from) {
    budget_ = work_for_climbing * (docket_.effort == Effort::full ? 8 : 1);
    C best = from.subject();
    if constexpr (std::same_as<C, RobustCase>) {
      if (best.is_hand_made()) return best;
    }
    best.name = "search";
    best.method = std::min(best.method, Method::exact);
    Random random(docket_.seed, 0, 1);
    for (double top = height(best); budget_ > 0;) {
      C next = mutated(best, random);
      const double ratio = height(next);
      if (ratio < top || ratio < 0) continue;  // level moves are taken, to cross plateaus
      top = ratio;
      best = std::move(next);
    }
    best.paths = std::max(paths_per_candidate, from.paths());
    best.is_optional = true;
    if constexpr (std::same_as<C, Case>) shorten_to_budget(best);
    return best;
  }

 private:
  static constexpr Count paths_per_candidate = 12;
  static constexpr Count work_for_shrinking = 60'000;
  static constexpr Count work_for_climbing = 400'000;
  static constexpr Count work_per_setup = 50;
  static constexpr Count most_paths_for_a_rate = 1000;
  static constexpr double share_of_level = 1e-6;  // there are fewer than a million looks in all

  /// Hears the first paths of a case that meets the hypotheses, for as long as `goes_on`.
  std::optional<Tally> try_paths(C of, std::predicate<const Tally&, const Terms&> auto goes_on) {
    budget_ -= work_per_setup * (1 + (of.mdp.shape.triples() + of.mdp.probabilities()) / 400);
    of.paths = body_.once_per_case ? 1 : most_paths_;
    try {
      const S source(of, docket_.seed, docket_.effort);
      if (first_unmet(body_, source.facts())) return std::nullopt;
      terms_ = terms_of<typename S::PathType>(claim_, source.facts());
      terms_.share_of_level = share_of_level;
      const bool is_exhaustive = !source.weights().empty();
      PathTally<S> paths(source, body_, is_exhaustive);
      for (Count index = 0; index < source.paths() && (is_exhaustive || index == 0 || goes_on(paths.tally(), terms_));
           ++index) {
        Hearing<S> hearing(source, index);
        budget_ -= hearing.path().length() * source.cost_of_round();
        paths.add(hearing, index, false);
      }
      return paths.tally();
    } catch (const InputError&) {  // a changed case need not be a valid one
      return std::nullopt;
    }
  }

  /// Whether the case refutes the claim by itself, and not much later than `best`, which it then replaces.
  bool refutes(const C& of, Refuting& best) {
    const auto is_refuted = [](const Tally& tally, const Terms& terms) {
      return conclude(tally, terms).verdict == Verdict::refuted;
    };
    const auto tally = try_paths(of, [&](const Tally& so_far, const Terms& terms) {
      const bool is_promising =
          so_far.paths < paths_per_candidate || so_far.failed > terms.allowed.value_or(0) * so_far.paths;
      return is_promising && budget_ > 0 && !is_refuted(so_far, terms);
    });
    if (!tally || tally->failed == 0 || !is_refuted(*tally, terms_) ||
        tally->failing_round > 2 * best.tally.failing_round + 2)
      return false;
    best = {of, *tally};
    best.of.paths = tally->paths;
    return true;
  }

  /// The greatest ratio on the first paths of a case, or -1 if there is none.
  double height(const C& of) {
    const auto tally = try_paths(of, [](const Tally&, const Terms&) { return true; });
    return tally && tally->tightest ? tally->tightest->ratio : -1;
  }

  const Docket& docket_;
  const Claim& claim_;
  const Body& body_;
  Terms terms_;  // of the last case tried
  Count budget_ = 0;
  Count most_paths_ = paths_per_candidate;
};

}  // namespace fedq::claims
