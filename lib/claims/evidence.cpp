#include "evidence.hpp"

#include <set>

#include "fedq/core/parallel.hpp"

namespace fedq::claims {

Conclusion weigh(const Claim& claim, const Task& task, Tally& tally, double share_of_level) {
  if (!task.defect.empty()) return {Verdict::undecided, task.defect, true};
  if (auto& tightest = tally.tightest; tightest && !task.counts_points) {
    tightest->where =
        fmt::format("{}, path {}{}{}", task.name, tightest->path, tightest->where.empty() ? "" : ", ", tightest->where);
  }
  Terms terms = task.terms(claim);
  terms.share_of_level = share_of_level;
  return conclude(tally, terms);
}

Evidence evidence_of(const Claim& claim, const TaskPointer& task, double share_of_level) {
  std::vector<Tally> pieces(task->pieces());
  in_parallel(task->pieces(), [&](Count piece) { pieces[piece] = task->run(piece).front(); });
  Evidence evidence{task};
  for (const Tally& piece : pieces) evidence.tally.add(piece);
  evidence.conclusion = weigh(claim, *task, evidence.tally, share_of_level);
  return evidence;
}

const Evidence* tightest_of(const std::vector<Evidence>& evidence) {
  const Evidence* best = nullptr;
  for (const Evidence& one : evidence) {
    if (one.tally.tightest && (best == nullptr || one.tally.tightest->ratio > best->tally.tightest->ratio)) best = &one;
  }
  return best;
}

std::vector<Climb> take_climbs(std::vector<Evidence>& evidence) {
  std::vector<std::pair<Rung, std::vector<Reading>>> ladders;
  for (const auto& [task, tally, conclusion] : evidence) {
    if (!task->rung || tally.ratios.paths == 0 || tally.cut_short > 0) continue;
    auto own = std::ranges::find(ladders, task->rung->name, [](const auto& ladder) { return ladder.first.name; });
    if (own == ladders.end()) own = ladders.insert(own, {*task->rung, {}});
    own->second.push_back(tally.ratios.reading(task->rung->value, task->has_noise));
  }
  std::erase_if(evidence, [](const Evidence& one) { return one.task->rung && one.weight() < 5; });
  std::vector<Climb> climbs;
  for (const auto& [ladder, readings] : ladders) {
    if (auto climb = fit(ladder, readings)) climbs.push_back(std::move(*climb));
  }
  return climbs;
}

std::vector<std::string> waived_on(const Claim& claim, const std::vector<Evidence>& evidence) {
  if (claim.on_runs() == nullptr || evidence.empty()) return {};
  const auto rank = [](const Evidence& one) {
    return one.task->rung ? 0 : (one.conclusion.verdict == Verdict::vacuous ? 1 : 2);
  };
  const int top = rank(*std::ranges::max_element(evidence, {}, rank));
  std::set<std::string> lacking;
  for (const Evidence& one : evidence) {
    const Terms terms = one.task->terms(claim);
    if (rank(one) == top || (one.task->rung && terms.order_only))
      lacking.insert(terms.waived.begin(), terms.waived.end());
  }
  std::vector<std::string> waived;
  for (const auto& hypothesis : claim.on_runs()->hypotheses) {
    if (lacking.erase(hypothesis.name) > 0) waived.push_back(hypothesis.name);
  }
  return waived;
}

bool leave_to_ladders(const Claim& claim, std::vector<Evidence>& evidence) {
  bool has_failed = false;
  for (auto& [task, tally, conclusion] : evidence) {
    if (conclusion.verdict != Verdict::undecided || !task->defect.empty()) continue;
    const Terms terms = task->terms(claim);
    if (!terms.order_only || (tally.cut_short > 0 && !terms.is_optional)) continue;
    conclusion = {Verdict::vacuous, conclusion.reason};
    has_failed |= tally.failed > 0;
  }
  return has_failed;
}

void judge_ladders(Result& result) {
  if (result.claim.kind != Kind::big_o || result.verdict == Verdict::refuted || result.verdict == Verdict::violated)
    return;
  if (result.ladders.empty()) {
    if (result.verdict == Verdict::holds) add_reason(result, "only its explicit bound, since no ladder was climbed");
    if (result.verdict == Verdict::vacuous && result.constant)
      result.reason = "an order needs a ladder, and none was climbed";
    return;
  }
  const Climb& worst = *std::ranges::max_element(
      result.ladders, {}, [](const Climb& one) { return std::pair(one.trend, one.judged.slope); });
  if (result.verdict == Verdict::vacuous || worst.trend >= Trend::open) {
    constexpr std::array verdicts{Verdict::holds, Verdict::holds, Verdict::undecided, Verdict::outgrown};
    result.verdict = verdicts.at(static_cast<std::size_t>(worst.trend));
    result.reason.clear();
  }
  if (worst.trend != Trend::bounded) add_reason(result, describe(worst));
}

void add_finding(const Evidence& one, Result& result) {
  const Verdict verdict = one.conclusion.verdict;
  const Terms terms = one.task->terms(result.claim);
  const Count paths = one.tally.paths - std::clamp<Count>(one.tally.paths - 1, 0, terms.repeats);
  result.findings.push_back({one.task->name, verdict, one.conclusion.reason, paths, one.tally.tightest,
                             one.tally.extent, one.tally.cut_short, one.task->setting,
                             to_double(terms.allowed.value_or(0)), one.tally.failed, terms.waived});
  if (const double most = one.tally.ratios.greatest; most > 0)
    result.constant = std::max(result.constant.value_or(0), most);
  if (verdict == Verdict::vacuous || verdict == Verdict::undecided) return;
  result.cases += one.task->counts_points ? std::max(one.tally.nontrivial, one.tally.failed) : 1;
  result.paths += paths;
}

void add_reason(Result& result, const std::string& more) {
  result.reason += (result.reason.empty() ? "" : "; ") + more;
}

}  // namespace fedq::claims
