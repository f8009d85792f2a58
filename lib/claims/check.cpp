#include "fedq/claims/check.hpp"

#include <fmt/format.h>

#include <atomic>

#include "fedq/number/error.hpp"
#include "fedq/sampling/parallel.hpp"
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

Evidence weigh(const Claim& claim, const Trial& trial, Tally tally) {
  if (auto& tightest = tally.tightest; tightest && !trial.counts_points) {
    tightest->where = fmt::format("{}, path {}{}{}", trial.name, tightest->path, tightest->where.empty() ? "" : ", ",
                                  tightest->where);
  }
  Conclusion conclusion = conclude(tally, trial.terms(claim));
  return {&trial, std::move(tally), std::move(conclusion)};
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
    if (evidence.empty()) {
      result.reason = why_never_judged(number);
      return result;
    }
    const std::unique_ptr<Trial> summit = search(number, evidence);
    for (const Evidence& one : evidence) add_finding(one, result);
    if (const Evidence* best = tightest_of(evidence)) {
      result.tightest = best->tally.tightest;
      if (docket_.search) result.worst_case = best->trial->witness(claim, result.tightest.value());
    }
    // Of the cases that break a claim, the one that does so soonest shrinks best.
    const Evidence& decisive = *std::ranges::max_element(evidence, {}, [](const Evidence& one) {
      return std::pair(one.weight(), one.tally.failing_path < 0 ? -limits::steps : -one.tally.failing_round);
    });
    result.verdict = decisive.conclusion.verdict;
    result.reason = decisive.conclusion.reason;
    if (result.verdict == Verdict::refuted || result.verdict == Verdict::violated) {
      result.reason += fmt::format(" ({})", decisive.trial->name);
      result.counterexample = decisive.trial->counterexample(claim, decisive.tally);
    }
    return result;
  }

  static void add_finding(const Evidence& one, Result& result) {
    const Verdict verdict = one.conclusion.verdict;
    result.findings.push_back({one.trial->name, verdict, one.conclusion.reason, one.tally.paths, one.tally.tightest});
    if (verdict == Verdict::vacuous || verdict == Verdict::undecided) return;
    result.cases += one.trial->counts_points ? std::max(one.tally.bit, one.tally.failed) : 1;
    result.paths += one.tally.paths;
    if (one.tally.constant > 0) result.constant = std::max(result.constant.value_or(0), one.tally.constant);
  }

  /// Adds the evidence of the case that a climb from the tightest one ends at, and returns its trial.
  [[nodiscard]] std::unique_ptr<Trial> search(int claim, std::vector<Evidence>& evidence) const {
    const Evidence* start = docket_.search ? tightest_of(evidence) : nullptr;
    std::unique_ptr<Trial> summit =
        start != nullptr ? start->trial->climb(claim, start->tally.tightest.value()) : nullptr;
    if (!summit || summit->judged.empty()) return nullptr;
    Tally tally;
    for (Count piece = 0; piece < summit->pieces(); ++piece) tally.add(summit->run(piece).front());
    evidence.push_back(weigh(docket_.claims[claim], *summit, std::move(tally)));
    return summit;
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
