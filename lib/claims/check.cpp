#include "fedq/claims/check.hpp"

#include <fmt/format.h>

#include <atomic>
#include <boost/algorithm/string/predicate.hpp>

#include "evidence.hpp"
#include "fedq/core/error.hpp"
#include "fedq/core/parallel.hpp"
#include "proof.hpp"

namespace fedq::claims {
namespace {

constexpr int most_further_looks = 5;
constexpr double level_of_a_further_look = 0.01;  // as a share of the first

class Checker {
 public:
  explicit Checker(const CheckRequest& request) : request_(request), tasks_(request.cases.size()) {
    for (const Claim& claim : request.claims) validate(claim);
    in_parallel(std::ssize(request.cases), [&](Count i) { tasks_[i] = case_task(request, request.cases[i]); });
    std::erase(tasks_, nullptr);
    for (int claim = 0; claim < std::ssize(request.claims); ++claim) {
      const auto* body = request.claims[claim].on_points();
      if (body != nullptr && (request.runs_experiments || !body->only_at_seed))
        tasks_.push_back(point_task(request, claim));
    }
    for (const auto& task : tasks_) {
      for (Count piece = 0; piece < task->pieces(); ++piece) pieces_.emplace_back(task, piece);
    }
  }

  [[nodiscard]] Tallies run(int shard, int shards, const Progress& progress) const {
    if (shard < 0 || shard >= shards) refuse("there is no shard {} of {}, counted from 0", shard, shards);
    Tallies tallies;
    for (Count number = shard; number < std::ssize(pieces_); number += shards) tallies[number];
    std::atomic<Count> done = 0;
    in_parallel(std::ssize(tallies), [&](Count i) {
      const auto& [task, piece] = pieces_[shard + i * shards];
      tallies.at(shard + i * shards) = task->run(piece);
      if (progress) progress(++done, std::ssize(tallies));
    });
    return tallies;
  }

  [[nodiscard]] Report report(const Tallies& tallies, const Progress& progress = {}) const {
    std::vector<std::vector<Evidence>> evidence(request_.claims.size());
    for (Count number = 0; number < std::ssize(pieces_); ++number) {
      const auto& [task, piece] = pieces_[number];
      const auto found = tallies.find(number);
      if (found == tallies.end() || found->second.size() != task->judged.size())
        refuse("the shards do not add up to this check");
      for (std::size_t i = 0; i < task->judged.size(); ++i) {
        std::vector<Evidence>& of_claim = evidence[task->judged[i]];
        (piece == 0 ? of_claim.emplace_back(Evidence{task}) : of_claim.back()).tally.add(found->second[i]);
      }
    }
    Report report{request_.seed, std::vector<Result>(request_.claims.size()), request_.standard};
    std::atomic<Count> done = 0;
    in_parallel(std::ssize(evidence), [&](Count claim) {
      if (progress && request_.search) progress(done++, std::ssize(evidence));
      report.results[claim] = result(static_cast<int>(claim), std::move(evidence[claim]));
    });
    find_first_broken(report.results);
    return report;
  }

 private:
  [[nodiscard]] Result result(int number, std::vector<Evidence> evidence) const {
    const Claim& claim = request_.claims[number];
    for (Evidence& one : evidence) one.conclusion = weigh(claim, *one.task, one.tally);
    Result result{.claim = claim};
    result.is_required =
        std::ranges::any_of(request_.required, [&](const std::string& id) { return boost::iequals(id, claim.id); });
    if (evidence.empty()) result.reason = why_never_judged(number);
    settle_open_cases(number, evidence);
    result.waived = waived_on(claim, evidence);
    result.ladders = take_climbs(evidence);
    const bool is_past_constants = !result.ladders.empty() && leave_to_ladders(claim, evidence);
    if (!evidence.empty()) judge_cases(number, evidence, result);
    judge_ladders(result);
    if (is_past_constants)
      add_reason(result, "only its order, since the explicit bound for the paper's learner failed");
    if (const Coverage* coverage = result.coverage(); coverage != nullptr && !coverage->outside.empty())
      add_reason(result, coverage->outside);
    return result;
  }

  void judge_cases(int number, std::vector<Evidence>& evidence, Result& result) const {
    const Claim& claim = result.claim;
    if (const Evidence* start = request_.search ? tightest_of(evidence) : nullptr) {
      const TaskPointer summit = start->task->climb(number, start->tally.tightest.value());
      if (summit && !summit->judged.empty()) evidence.push_back(evidence_of(claim, summit));
      settle_open_cases(number, evidence);
    }
    for (const Evidence& one : evidence) add_finding(one, result);
    const Evidence* tightest = tightest_of(evidence);
    if (tightest != nullptr) result.tightest = tightest->tally.tightest;
    // Of the cases that break a claim, the one that does so soonest shrinks best.
    const Evidence& decisive = *std::ranges::max_element(evidence, {}, [](const Evidence& one) {
      return std::pair(one.weight(), one.tally.failing_path < 0 ? -limits::steps : -one.tally.failing_round);
    });
    result.verdict = decisive.conclusion.verdict;
    result.reason = decisive.conclusion.reason;
    result.note = decisive.tally.note;
    for (const Evidence& one : evidence) {
      if (one.conclusion.verdict == result.verdict &&
          (result.verdict == Verdict::holds || one.weight() == decisive.weight()))
        result.extent.widen(one.tally.extent);
    }
    if ((request_.search && tightest != nullptr) || (request_.keeps_worst_cases && result.verdict != Verdict::vacuous))
      result.worst_case = (tightest != nullptr ? *tightest : decisive).task->witness(result.tightest);
    if (decisive.conclusion.blocks && !decisive.task->counts_points)
      result.reason += fmt::format(" ({})", decisive.task->name);
    if (result.verdict == Verdict::refuted || result.verdict == Verdict::violated) {
      result.reason += fmt::format(" ({})", decisive.task->name);
      result.counterexample = decisive.task->counterexample(claim, decisive.tally);
    }
  }

  /// Gives more paths to each case that failed too often to pass and too seldom to refute, until one refutes.
  void settle_open_cases(int claim, std::vector<Evidence>& evidence) const {
    const auto is_refuted = [](const Evidence& one) { return one.conclusion.verdict == Verdict::refuted; };
    for (int look = 0; look < most_further_looks; ++look) {
      for (Evidence& one : evidence) {
        if (!one.conclusion.wants_paths || std::ranges::any_of(evidence, is_refuted)) continue;
        const TaskPointer more = one.task->with_more_paths(claim);
        one.conclusion.wants_paths = false;
        if (!more || more->judged.empty()) continue;
        one = evidence_of(request_.claims[claim], more, level_of_a_further_look);
        // A case that has failed never stops counting, even if its failures do not recur in doubles.
        one.conclusion.blocks = one.conclusion.wants_paths |= one.conclusion.verdict == Verdict::undecided;
      }
    }
  }

  /// Hypotheses are listed from the plainest on, so the last one that some case lacked is the most telling.
  [[nodiscard]] std::string why_never_judged(int claim) const {
    const std::vector<std::string> conditions = conditions_of(request_.claims[claim]);
    for (auto condition = conditions.rbegin(); condition != conditions.rend(); ++condition) {
      const auto lacks = [&](const auto& task) {
        return task->unmet.contains(claim) && task->unmet.at(claim) == *condition;
      };
      if (std::ranges::any_of(tasks_, lacks)) return "needs " + *condition;
    }
    const OnAnyRuns* body = request_.claims[claim].on_runs();
    return body != nullptr ? fmt::format("needs {}", body->kind.model)
                           : "makes its own runs, and not on this model or tuning";
  }

  const CheckRequest& request_;
  std::vector<TaskPointer> tasks_;
  std::vector<std::pair<TaskPointer, Count>> pieces_;
};

}  // namespace

void choose_cases(CheckRequest& request, const Subject& subject) {
  if (!subject.recorded.empty()) {
    request.cases = {subject.recorded.begin(), subject.recorded.end()};
  } else if (subject.mdp) {
    request.cases = cases_on(*subject.mdp, subject.overrides);
  } else if (subject.case_name) {
    request.cases = {standard_case(*subject.case_name, request.effort, subject.overrides)};
  } else {
    request.cases = standard_cases(request.effort, subject.overrides);
    std::erase_if(request.cases,
                  [&](const AnyCase& any) { return subject.only_kind.value_or(any.kind()) != any.kind(); });
  }
  request.runs_experiments = !request.waive && subject.recorded.empty() && !subject.mdp && !subject.case_name &&
                             !subject.only_kind && subject.overrides.is_empty() && !request.only_path;
  if (!request.runs_experiments || request.only_point)
    request.standard = subject.strict ? Standard::strict : Standard::unbroken;
}

Report check(const CheckRequest& request, const Progress& progress) {
  const Checker checker(request);
  return checker.report(checker.run(0, 1, progress), progress);
}

std::string check_shard(const CheckRequest& request, int shard, int shards, const Progress& progress) {
  return to_json(Checker(request).run(shard, shards, progress));
}

Report merge_shards(const CheckRequest& request, const std::vector<std::string>& shards) {
  Tallies tallies;
  for (const std::string& shard : shards) tallies.merge(tallies_from_json(shard));
  return Checker(request).report(tallies);
}

}  // namespace fedq::claims
