#pragma once

#include "fedq/claims/check.hpp"
#include "fedq/number/error.hpp"
#include "hearing.hpp"
#include "neighbours.hpp"

namespace fedq::claims {

/// One walk from a case through its neighbours, for one claim, until a budget of work is spent.
template <Source S>
class CaseSearch {
 public:
  using C = typename S::CaseType;
  using Body = OnRuns<typename S::PathType>;

  /// A path that breaks the claim by the end of its first `rounds` rounds.
  struct Failing {
    C of;
    Count index;
    Count rounds;
  };

  CaseSearch(const Docket& docket, const Body& body) : docket_(docket), body_(body) {}

  /// The simplest failure that is found from this one.
  Failing shrink(const S& from, Count index, Count rounds) {
    Failing best{from.subject(), index, rounds};
    if (docket_.only_path) return best;
    budget_ = work_for_shrinking;
    if (rounds > 0) fails(from.shortened(from.path(index), rounds), best);
    // Going on from the place of the last success, and not from the start, keeps this linear in the size of the model.
    std::vector<C> candidates = simpler(best.of);
    for (std::size_t next = 0, misses = 0; misses < candidates.size() && budget_ > 0;) {
      if (fails(candidates[next % candidates.size()], best)) {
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
    return best;
  }

 private:
  static constexpr Count paths_per_candidate = 12;
  static constexpr Count work_for_shrinking = 60'000;
  static constexpr Count work_for_climbing = 400'000;
  static constexpr Count work_per_setup = 50;

  /// Hears the first paths of a case that meets the hypotheses, until `accept` takes one that the claim speaks of.
  bool try_paths(C of, std::predicate<const Judgement&, Count, Count> auto accept) {
    budget_ -= work_per_setup * (1 + (of.mdp.shape.triples() + of.mdp.probabilities()) / 400);
    of.paths = body_.once_per_case ? 1 : paths_per_candidate;
    try {
      const S source(of, docket_.seed, docket_.effort);
      if (first_unmet(body_, source.facts())) return false;
      for (Count index = 0; index < of.paths; ++index) {
        Hearing<S> hearing(source, index);
        budget_ -= hearing.path().length() * source.cost_of_round();
        const Heard heard = hearing.hear(body_, false);
        if (body_.deltas == 0 && heard.on_event == false) continue;
        if (accept(heard.outcome, index, hearing.path().length())) return true;
      }
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a changed case need not be a valid one
    }
    return false;
  }

  /// Whether the case fails, and not much later than `best`, which it then replaces.
  bool fails(const C& of, Failing& best) {
    return try_paths(of, [&](const Judgement& outcome, Count index, Count length) {
      if (!outcome.failure) return false;
      const Count rounds = outcome.failure->place.round > 0 ? outcome.failure->place.round : length;
      if (rounds > 2 * best.rounds + 2) return false;
      best = {of, index, rounds};
      return true;
    });
  }

  /// The greatest ratio on the first paths of a case, or -1 if there is none.
  double height(const C& of) {
    double ratio = -1;
    try_paths(of, [&](const Judgement& outcome, Count /*index*/, Count /*length*/) {
      if (outcome.tightest) ratio = std::max(ratio, outcome.tightest->ratio);
      return false;
    });
    return ratio;
  }

  const Docket& docket_;
  const Body& body_;
  Count budget_ = 0;
};

}  // namespace fedq::claims
