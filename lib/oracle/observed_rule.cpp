#include "observed_rule.hpp"

#include <fmt/format.h>

#include "fedq/trace/environment.hpp"

namespace fedq::oracle {
namespace {

constexpr double false_alarm_of_rewards = 1e-6;

}  // namespace

ObservedRule::ObservedRule(const trace::Header& header, const Rational& tolerance, Findings& findings)
    : mdp_(std::get<EpisodicMdp>(header.mdp)),
      own_(trace::own_shape(mdp_)),
      payouts_(header.payouts),
      findings_(findings),
      tolerance_(to_double(tolerance)) {
  for (const Rational& reward : mdp_.rewards) {
    paid_.push_back({to_double(reward)});
    is_bounded_ &= !payouts_.empty() || (reward >= 0 && reward <= 1);
  }
  if (payouts_.empty()) return;
  payouts_.resize(mdp_.shape.pairs());
  for (std::size_t row = 0; row < paid_.size(); ++row) {
    Paid& paid = paid_[row];
    paid.least = paid.most = paid.mean;
    for (const trace::Payout& payout : payouts_[row % payouts_.size()]) {
      paid.least = std::min(paid.least, to_double(payout.reward));
      paid.most = std::max(paid.most, to_double(payout.reward));
    }
  }
}

void ObservedRule::judge(const trace::Round& round, int agent, SamplingRule::Draws& draws) {
  const trace::Observed& observed = round.observed[agent];
  auto reward = observed.rewards.begin();
  auto last_state = observed.last_states.begin();
  for (const Move& move : round.counts[agent]) {
    const int cell = mdp_.shape.cell(move.from / own_.states, move.from % own_.states);
    const bool is_last = move.to == own_.cells();
    const Step step{agent, mdp_.shape.triple(cell, round.policy[move.from]),
                    is_last ? *last_state++ : move.to % own_.states, is_last, *reward++};
    draws.push_back({step.triple, judge_ending(step), 1});
    if (!payouts_.empty()) judge_listed(step);
    judge_mean(step);
  }
}

void ObservedRule::qualify(Verification& result) const {
  if (!differs_ || !payouts_.empty()) return;
  if (is_bounded_) {
    result.notes.emplace_back(
        "the rewards were judged only by their mean for each state and action, not move by move; "
        "a Gymnasium table as the model lets each be judged");
  }
  if (!left_range_) return;
  const std::string reason = fmt::format(
      "the rewards cannot be confirmed: {}, and the model gives only their means; "
      "list them in a Gymnasium table",
      is_bounded_ ? "some leave [0, 1]" : "they are not the model's own, which leave [0, 1]");
  if (Status& status = result.rules.at(Rule::sampling); status == Status::conforms) status = Status::unchecked;
  if (result.verdict != Verdict::conforms) return result.notes.push_back(reason);
  result.verdict = Verdict::incomplete;
  result.reason = reason;
}

bool ObservedRule::can_go_on(int triple, int next) const {
  return next < own_.states && std::ranges::binary_search(mdp_.next(triple), next, {}, &Outcome<Rational>::state);
}

bool ObservedRule::can_end(int triple, int next) const {
  return mdp_.legend.has_end_state() &&
         std::ranges::any_of(mdp_.legend.endings[triple % mdp_.shape.pairs()], [&](const auto& ending) {
           return ending.state == next || std::min(ending.state, next) < 0;
         });
}

Divergence ObservedRule::at(const Step& step) const {
  Divergence d{mdp_.shape.place_of_triple(step.triple)};
  d.agent = step.agent;
  return d;
}

/// The model's state that the move led to, or -1 if it is not to be tallied.
int ObservedRule::judge_ending(const Step& step) {
  const bool goes_on = can_go_on(step.triple, step.next);
  const bool ends = can_end(step.triple, step.next);
  if (step.triple / mdp_.shape.pairs() + 1 == own_.horizon) {
    // Here nothing says whether a move was terminated. Leaving out only some moves of a row would bias its tally.
    const bool is_open = std::ranges::any_of(mdp_.next(step.triple), [&](const auto& outcome) {
      return outcome.state < own_.states && can_end(step.triple, outcome.state);
    });
    if (step.next < 0 || (is_open && (goes_on || ends))) return -1;
    return ends ? own_.states : step.next;
  }
  const bool is_legal = step.is_last ? ends : goes_on || !ends;  // an impossible move is the sampling rule's to name
  findings_.judge(Rule::sampling, is_legal ? Truth::yes : Truth::no, [&] {
    Divergence d = at(step);
    d.quantity =
        fmt::format("episodes that {} the move to state {}", step.is_last ? "end with" : "go on after", step.next);
    d.found = 1;
    d.equation = "an episode ends before step H exactly if the model marks its move as terminated";
    d.hint = step.is_last ? "if the environment truncated the episode, its time limit is below the model's horizon"
                          : "stop the episode when the environment says that it has terminated";
    return d;
  });
  if (!is_legal) return -1;
  return step.is_last ? own_.states : step.next;
}

void ObservedRule::judge_listed(const Step& step) {
  const bool is_early = step.triple / mdp_.shape.pairs() + 1 < own_.horizon;
  const auto miss = [&](const Real& listed) { return std::abs(to_double(listed) - to_double(step.reward)); };
  const Real* nearest = nullptr;
  for (const auto& [next, terminated, reward] : payouts_[step.triple % mdp_.shape.pairs()]) {
    const bool fits = (next == step.next || std::min(next, step.next) < 0) && (!is_early || terminated == step.is_last);
    if (fits && (nearest == nullptr || miss(reward) < miss(*nearest))) nearest = &reward;
  }
  if (nearest == nullptr) return;  // the move itself is impossible
  findings_.judge(Rule::sampling, findings_.agrees(step.reward, *nearest), [&] {
    Divergence d = at(step);
    d.quantity = fmt::format("reward of the move to state {}", step.next);
    d.expected = to_double(*nearest);
    d.found = to_double(step.reward);
    d.equation = "a reward is one that the table lists for its move";
    d.hint = "if a wrapper scales, clips or shapes the rewards, the table in the first line must have them too";
    return d;
  });
}

// Hoeffding's inequality for each row and each count n, at a level that falls like 1 / (n (n + 1)).
// A row that has paid outside [0, 1] gets a range that reaches as far on both sides of its mean. That range is only
// what was seen, so the row can still fail but can no longer pass.
void ObservedRule::judge_mean(const Step& step) {
  Paid& paid = paid_[step.triple % paid_.size()];
  const double reward = to_double(step.reward);
  const double n = ++paid.count;
  const double miss = std::abs(reward - paid.mean);
  if (!trace::is_other_reward(reward, paid.mean) || miss <= tolerance_ * std::max(1.0, std::abs(paid.mean))) return;
  differs_ = true;
  paid.excess += reward - paid.mean;
  if (payouts_.empty() && (!is_bounded_ || reward < -tolerance_ || reward > 1 + tolerance_)) {
    left_range_ = true;
    paid.least = std::min(paid.least, paid.mean - miss);
    paid.most = std::max(paid.most, paid.mean + miss);
    return;
  }
  if (paid.least == paid.most) return;
  const double odds = 2 * n * (n + 1) * static_cast<double>(paid_.size()) / false_alarm_of_rewards;
  const bool fits = std::abs(paid.excess) <= (paid.most - paid.least) * std::sqrt(n * std::log(odds) / 2);
  findings_.judge(Rule::sampling, fits ? Truth::yes : Truth::no, [&] {
    Divergence d = at(step);
    d.quantity = "mean of the rewards so far";
    d.expected = paid.mean;
    d.found = paid.mean + paid.excess / n;
    d.equation = fmt::format("rewards from {} to {} do not stray so far from the model's mean", paid.least, paid.most);
    d.inputs = {{"rewards", n}};
    d.hint = "the model's rewards must be the means of the environment's; a table of outcomes can give another range";
    return d;
  });
}

}  // namespace fedq::oracle
