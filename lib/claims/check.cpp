#include "fedq/claims/check.hpp"

#include <fmt/format.h>

#include <atomic>
#include <boost/algorithm/string/predicate.hpp>
#include <list>

#include "fedq/core/error.hpp"
#include "fedq/core/parallel.hpp"
#include "trial.hpp"

namespace fedq::claims {
namespace {

/// One claim on one trial.
struct Evidence {
  const Trial* trial;
  Tally tally;
  Conclusion conclusion;

  /// The evidence of the greatest weight gives the verdict.
  [[nodiscard]] int weight() const {
    switch (conclusion.verdict) {
      case Verdict::refuted:
        return 7;
      case Verdict::violated:
        return 6;
      case Verdict::holds:
        return conclusion.reason.empty() ? 4 : 3;
      case Verdict::undecided:
        return conclusion.blocks ? 5 : 2;
      default:
        return 1;
    }
  }
};

constexpr int most_further_looks = 5;
constexpr double level_of_a_further_look = 0.01;  // as a share of the first

Evidence weigh(const Claim& claim, const Trial& trial, Tally tally, double share_of_level = 1) {
  if (!trial.defect.empty()) return {&trial, std::move(tally), {Verdict::undecided, trial.defect, true}};
  if (auto& tightest = tally.tightest; tightest && !trial.counts_points) {
    tightest->where = fmt::format("{}, path {}{}{}", trial.name, tightest->path, tightest->where.empty() ? "" : ", ",
                                  tightest->where);
  }
  Terms terms = trial.terms(claim);
  terms.share_of_level = share_of_level;
  Conclusion conclusion = conclude(tally, terms);
  return {&trial, std::move(tally), std::move(conclusion)};
}

/// Of a trial of one claim.
Tally whole_tally(const Trial& trial) {
  std::vector<Tally> pieces(trial.pieces());
  in_parallel(trial.pieces(), [&](Count piece) { pieces[piece] = trial.run(piece).front(); });
  Tally tally;
  for (const Tally& piece : pieces) tally.add(piece);
  return tally;
}

const Evidence* tightest_of(const std::vector<Evidence>& evidence) {
  const Evidence* best = nullptr;
  for (const Evidence& one : evidence) {
    if (one.tally.tightest && (best == nullptr || one.tally.tightest->ratio > best->tally.tightest->ratio)) best = &one;
  }
  return best;
}

class Proceedings {
 public:
  explicit Proceedings(const Docket& docket) : docket_(docket), trials_(docket.cases.size()) {
    for (const Claim& claim : docket.claims) validate(claim);
    in_parallel(std::ssize(docket.cases), [&](Count i) { trials_[i] = case_trial(docket, docket.cases[i]); });
    std::erase(trials_, nullptr);
    for (int claim = 0; claim < std::ssize(docket.claims); ++claim) {
      const auto* body = std::get_if<OnPoints>(&docket.claims[claim].body);
      if (body != nullptr && (docket.runs_experiments || !body->only_at_seed))
        trials_.push_back(point_trial(docket, claim));
    }
    for (const auto& trial : trials_) {
      for (Count piece = 0; piece < trial->pieces(); ++piece) pieces_.emplace_back(trial.get(), piece);
    }
  }

  [[nodiscard]] Tallies run(int shard, int shards, const Progress& progress) const {
    if (shard < 0 || shard >= shards) refuse("there is no shard {} of {}, counted from 0", shard, shards);
    Tallies tallies;
    for (Count number = shard; number < std::ssize(pieces_); number += shards) tallies[number];
    std::atomic<Count> done = 0;
    in_parallel(std::ssize(tallies), [&](Count i) {
      const auto& [trial, piece] = pieces_[shard + i * shards];
      tallies.at(shard + i * shards) = trial->run(piece);
      if (progress) progress(++done, std::ssize(tallies));
    });
    return tallies;
  }

  [[nodiscard]] Report report(const Tallies& tallies) const {
    std::vector<std::map<const Trial*, Tally>> totals(docket_.claims.size());
    for (Count number = 0; number < std::ssize(pieces_); ++number) {
      const Trial* trial = pieces_[number].first;
      const auto found = tallies.find(number);
      if (found == tallies.end() || found->second.size() != trial->judged.size())
        refuse("the shards do not add up to this check");
      for (std::size_t i = 0; i < trial->judged.size(); ++i) totals[trial->judged[i]][trial].add(found->second[i]);
    }
    Report report{docket_.seed, std::vector<Result>(docket_.claims.size())};
    in_parallel(std::ssize(totals),
                [&](Count claim) { report.results[claim] = result(static_cast<int>(claim), totals[claim]); });
    return report;
  }

 private:
  [[nodiscard]] Result result(int number, const std::map<const Trial*, Tally>& totals) const {
    const Claim& claim = docket_.claims[number];
    std::vector<Evidence> evidence;
    for (const auto& trial : trials_) {
      if (totals.contains(trial.get())) evidence.push_back(weigh(claim, *trial, totals.at(trial.get())));
    }
    Result result{.claim = claim};
    result.is_required =
        std::ranges::any_of(docket_.required, [&](const std::string& id) { return boost::iequals(id, claim.id); });
    if (evidence.empty()) {
      result.reason = why_never_judged(number);
      return result;
    }
    std::list<std::unique_ptr<Trial>> further;
    if (auto summit = search(number, evidence)) {
      evidence.push_back(weigh(claim, *summit, whole_tally(*summit)));
      further.push_back(std::move(summit));
    }
    settle_open_cases(number, evidence, further);
    for (const Evidence& one : evidence) add_finding(one, result);
    const Evidence* tightest = tightest_of(evidence);
    if (tightest != nullptr) result.tightest = tightest->tally.tightest;
    // Of the cases that break a claim, the one that does so soonest shrinks best.
    const Evidence& decisive = *std::ranges::max_element(evidence, {}, [](const Evidence& one) {
      return std::pair(one.weight(), one.tally.failing_path < 0 ? -limits::steps : -one.tally.failing_round);
    });
    result.verdict = decisive.conclusion.verdict;
    result.reason = decisive.conclusion.reason;
    for (const Evidence& one : evidence) {
      if (one.conclusion.verdict == result.verdict &&
          (result.verdict == Verdict::holds || one.weight() == decisive.weight()))
        result.extent.widen(one.tally.extent);
    }
    if ((docket_.search && tightest != nullptr) || (docket_.keeps_worst_cases && result.verdict != Verdict::vacuous))
      result.worst_case = (tightest != nullptr ? *tightest : decisive).trial->witness(claim, result.tightest);
    if (decisive.conclusion.blocks && !decisive.trial->counts_points)
      result.reason += fmt::format(" ({})", decisive.trial->name);
    if (result.verdict == Verdict::refuted || result.verdict == Verdict::violated) {
      result.reason += fmt::format(" ({})", decisive.trial->name);
      result.counterexample = decisive.trial->counterexample(claim, decisive.tally);
    }
    return result;
  }

  static void add_finding(const Evidence& one, Result& result) {
    const Verdict verdict = one.conclusion.verdict;
    result.findings.push_back({one.trial->name, verdict, one.conclusion.reason, one.tally.paths, one.tally.tightest,
                               one.tally.extent, one.tally.cut_short});
    if (verdict == Verdict::vacuous || verdict == Verdict::undecided) return;
    result.cases += one.trial->counts_points ? std::max(one.tally.bit, one.tally.failed) : 1;
    result.paths += one.tally.paths;
    if (one.tally.constant > 0) result.constant = std::max(result.constant.value_or(0), one.tally.constant);
  }

  /// The trial of the case that a climb from the tightest one ends at.
  [[nodiscard]] std::unique_ptr<Trial> search(int claim, const std::vector<Evidence>& evidence) const {
    const Evidence* start = docket_.search ? tightest_of(evidence) : nullptr;
    std::unique_ptr<Trial> summit =
        start != nullptr ? start->trial->climb(claim, start->tally.tightest.value()) : nullptr;
    return summit && !summit->judged.empty() ? std::move(summit) : nullptr;
  }

  /// Gives more paths to each case that failed too often to pass and too seldom to refute, until one refutes.
  void settle_open_cases(int claim, std::vector<Evidence>& evidence, std::list<std::unique_ptr<Trial>>& further) const {
    const auto is_refuted = [](const Evidence& one) { return one.conclusion.verdict == Verdict::refuted; };
    for (int look = 0; look < most_further_looks; ++look) {
      for (Evidence& one : evidence) {
        if (!one.conclusion.wants_paths || std::ranges::any_of(evidence, is_refuted)) continue;
        auto more = one.trial->with_more_paths(claim);
        one.conclusion.wants_paths = false;
        if (!more) continue;
        Evidence longer = weigh(docket_.claims[claim], *more, whole_tally(*more), level_of_a_further_look);
        // A case that has failed never stops counting, even if its failures do not recur in doubles.
        longer.conclusion.blocks = longer.conclusion.wants_paths |= longer.conclusion.verdict == Verdict::undecided;
        one = std::move(longer);
        further.push_back(std::move(more));
      }
    }
  }

  /// Hypotheses are listed from the plainest on, so the last one that some case lacked is the most telling.
  [[nodiscard]] std::string why_never_judged(int claim) const {
    const std::vector<std::string> conditions = conditions_of(docket_.claims[claim]);
    for (auto condition = conditions.rbegin(); condition != conditions.rend(); ++condition) {
      const auto lacks = [&](const auto& trial) {
        return trial->unmet.contains(claim) && trial->unmet.at(claim) == *condition;
      };
      if (std::ranges::any_of(trials_, lacks)) return "needs " + *condition;
    }
    constexpr std::array lacking{"needs an episodic model", "needs a discounted model",
                                 "makes its own runs, and not on this model or tuning"};
    return lacking.at(docket_.claims[claim].body.index());
  }

  const Docket& docket_;
  std::vector<std::unique_ptr<Trial>> trials_;
  std::vector<std::pair<const Trial*, Count>> pieces_;
};

}  // namespace

Report check(const Docket& docket, const Progress& progress) {
  const Proceedings proceedings(docket);
  return proceedings.report(proceedings.run(0, 1, progress));
}

std::string check_shard(const Docket& docket, int shard, int shards, const Progress& progress) {
  return to_json(Proceedings(docket).run(shard, shards, progress));
}

Report merge_shards(const Docket& docket, const std::vector<std::string>& shards) {
  Tallies tallies;
  for (const std::string& shard : shards) tallies.merge(tallies_from_json(shard));
  return Proceedings(docket).report(tallies);
}

}  // namespace fedq::claims
