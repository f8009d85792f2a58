#pragma once

#include "fedq/number/interval.hpp"
#include "fedq/trace/record.hpp"
#include "update_hints.hpp"

namespace fedq::oracle {

/// The rules `policy`, `update` and `value`, by a replay through the learner in enclosures.
template <Scalar Number>
class TableRules {
 public:
  TableRules(const EpisodicMdp& mdp, const Parameters& parameters, Findings& findings)
      : mdp_(mdp),
        parameters_(parameters),
        properties_(parameters.properties()),
        shape_(mdp.shape),
        findings_(findings),
        bonus_cap_((parameters.c * sqrt(pow(Real(shape_.horizon), 3) * parameters.iota) / 2).bracket()),
        visits_(shape_.triples()),
        row_(shape_.actions),
        before_(shape_.cells()),
        values_before_(shape_.cells() + 1),
        best_before_(shape_.cells() + 1) {
    const LearnerMaker<Number> make = learner_maker<Number>(mdp, parameters);
    learner_ = make();
    own_ = make();
    for (int triple = 0; triple < shape_.triples(); ++triple) q_.emplace_back(learner_->q(triple));
  }

  /// Judges the policy and has the learner follow it.
  Broadcast begin_round(const Policy& policy) {
    for (int cell = 0; cell < shape_.cells(); ++cell) {
      const int triple = shape_.triple(cell, policy[cell]);
      const Real best = best_q(cell);
      best_before_[cell] = to_double(best);
      values_before_[cell] = to_double(learner_->v(cell));
      const bool is_the_best = q_[triple].bracket().low == best.bracket().low && best_action(cell) == policy[cell];
      findings_.judge(Rule::policy, is_the_best ? Truth::yes : findings_.agrees(q_[triple], best), [&] {
        Divergence d{shape_.place_of_triple(triple)};
        d.quantity = "action";
        d.expected = best_action(cell);
        d.found = policy[cell];
        d.equation = fmt::format("{}the policy plays an action of greatest Q", properties_.paper_rate ? "(13) " : "");
        d.inputs = {{"greatest Q", to_double(best)}, {"Q of the action played", to_double(q_[triple])}};
        d.hint = "a line's policy is the one played in its round, greedy for the q of the line before";
        if (properties_.paper_rate && possibly(q_[triple] >= shape_.horizon))
          d.hint = "a known slip gives this: the policy is taken from Q capped at H";
        if (!q_was_logged_)
          d.hint += "; that line has no q, so the replayed table was used, and the update may be the cause";
        return d;
      });
    }
    if (own_) own_->follow(policy);
    return learner_->follow(policy);
  }

  void finish_round(const trace::Round& round) {
    replay(round);
    if (!round.q.empty()) judge_q(round);
    q_was_logged_ = !round.q.empty();
    judge_v(round);
  }

  /// N by triple.
  [[nodiscard]] const std::vector<Count>& visits() const { return visits_; }
  [[nodiscard]] Verification result() const {
    const Count checked = checked_.case_1 + checked_.case_2;
    Verification result = findings_.result(checked, pending_.case_1 + pending_.case_2 - checked);
    result.updates = checked;
    result.has_cases = properties_.paper_rate;
    if (!result.has_cases) return result;
    result.case_1_updates = checked_.case_1;
    result.case_2_updates = checked_.case_2;
    result.variance_updates = checked_.variance;
    return result;
  }

 private:
  static constexpr std::string_view last_row_hint = "a known slip gives this: a non-zero value after the last step";

  struct Updates {
    Count case_1 = 0;
    Count case_2 = 0;
    Count variance = 0;
  };

  [[nodiscard]] UpdateInputs::Entry entry(int triple) const {
    return {visits_[triple], to_double(learner_->q(triple)), to_double(learner_->bonus(triple).value_or(Number())),
            to_double(learner_->variance(triple).value_or(Number()))};
  }

  void replay(const trace::Round& round) {
    const auto triple_of = [&](int cell) { return shape_.triple(cell, round.policy[cell]); };
    const auto is_case_1 = [&](int cell) { return before_[cell].visits < parameters_.i0(); };
    visited_.clear();
    for (const Moves& moves : round.counts) {
      for (const Move& move : moves) visited_.push_back(move.from);
    }
    std::ranges::sort(visited_);
    visited_.erase(std::unique(visited_.begin(), visited_.end()), visited_.end());
    for (const int cell : visited_) before_[cell] = entry(triple_of(cell));

    // Case 1 takes visits one at a time. By (4) each agent has at most one, but a trace that breaks (4) can have more.
    Counts reports;
    std::vector<int> open_cells;
    for (const Moves& moves : round.counts) {
      for (const Move& move : moves) visits_[triple_of(move.from)] += move.count;
      const bool is_split =
          properties_.paper_rate && round.in_order && std::ranges::any_of(moves, is_case_1, &Move::from);
      if (!is_split) reports.push_back(moves);
      for (auto first = moves.begin(); is_split && first != moves.end(); first += shape_.horizon)
        reports.emplace_back(first, first + shape_.horizon);
      for (std::size_t i = 1; properties_.paper_rate && !round.in_order && i < moves.size(); ++i) {
        const bool differ = values_before_[moves[i].to] != values_before_[moves[i - 1].to];
        if (moves[i].from == moves[i - 1].from && is_case_1(moves[i].from) && differ)
          open_cells.push_back(moves[i].from);
      }
    }
    learner_->learn(reports);
    if (own_) own_->learn(reports);

    for (int triple = 0; !properties_.paper_rate && triple < shape_.triples(); ++triple)
      q_[triple] = Real(learner_->q(triple));
    for (const int cell : visited_) {
      const int triple = triple_of(cell);
      q_[triple] = Real(learner_->q(triple));
      ++(is_case_1(cell) ? pending_.case_1 : pending_.case_2);
      if (properties_.is_bernstein() &&
          certainly(Real(learner_->bonus(triple).value()) * sqrt(Real(Bracket(visits_[triple]))) < bonus_cap_))
        ++pending_.variance;
    }
    for (const int cell : open_cells) leave_open(cell, round.policy[cell]);
    shape_.mirror(q_);
  }

  /// Counts do not give the order of the visits. Another order moves Q by less than the spread of the next values.
  void leave_open(int cell, int action) {
    own_.reset();
    const double spread =
        2 * std::abs(std::ranges::max(values_before_, {}, [](double value) { return std::abs(value); }));
    q_[shape_.triple(cell, action)] += Real(Bracket(-spread, spread));
    adopt(cell);
  }

  void adopt(int cell) {
    std::ranges::transform(std::span(q_).subspan(shape_.triple(cell, 0), shape_.actions), row_.begin(),
                           from_real<Number>);
    learner_->adopt_q(cell, row_);
  }

  void judge_q(const trace::Round& round) {
    for (int triple = 0; triple < std::ssize(round.q); ++triple) {
      const bool is_real = triple < shape_.triples();
      if (!shape_.has(triple)) continue;
      findings_.judge(Rule::update, findings_.agrees(round.q[triple], is_real ? q_[triple] : Real()),
                      [&] { return describe_update(round, triple); });
      if (!is_real || !is_finite(round.q[triple])) continue;
      if (own_) findings_.judge_drift(round.q[triple], Real(own_->q(triple)), shape_.place_of_triple(triple));
      q_[triple] = round.q[triple];
    }
    shape_.mirror(q_);
    for (int cell = 0; cell < shape_.cells(); ++cell) adopt(cell);
    checked_ = pending_;
  }

  void judge_v(const trace::Round& round) {
    for (int cell = 0; cell < std::ssize(round.v); ++cell) {
      const bool is_real = cell < shape_.cells();
      const Real expected = is_real ? Real(learner_->v(cell)) : Real();
      if (is_real && is_finite(round.v[cell])) learner_->adopt_v(cell, from_real<Number>(round.v[cell]));
      findings_.judge(Rule::value, findings_.agrees(round.v[cell], expected), [&] {
        Divergence d{shape_.place_of_cell(cell)};
        d.quantity = "V";
        d.expected = to_double(expected);
        d.found = to_double(round.v[cell]);
        d.equation = !is_real ? "V is 0 after the last step"
                              : (properties_.paper_rate ? "(13) V = min(H, max_a Q)"
                                                        : (properties_.greedy ? "V = max_a Q" : "V follows from Q"));
        d.hint = last_row_hint;
        if (!is_real) return d;
        const double best = to_double(best_q(cell));
        d.inputs = {{"H", shape_.horizon}, {"max_a Q", best}};
        d.hint = "V comes from the q of the same line, over all actions";
        if (!properties_.paper_rate) return d;
        d.hint = hint_for(d,
                          {{"V not capped at H", best},
                           {"V capped at H - h + 1", std::min<double>(best, shape_.horizon - d.step)},
                           {"V from before the update", values_before_[cell]}},
                          d.hint);
        return d;
      });
    }
  }

  [[nodiscard]] int best_action(int cell) const {
    const auto row = std::span(q_).subspan(shape_.triple(cell, 0), shape_.actions);
    const auto best = std::ranges::max_element(row, {}, [](const Real& q) { return to_double(q); });
    return shape_.playable(cell, static_cast<int>(best - row.begin()));
  }

  [[nodiscard]] Real best_q(int cell) const {
    Real best = q_[shape_.triple(cell, 0)];
    for (int action = 1; action < shape_.actions; ++action) best = greater(best, q_[shape_.triple(cell, action)]);
    return best;
  }

  [[nodiscard]] Divergence describe_update(const trace::Round& round, int triple) const {
    const int cell = triple / shape_.actions;
    Divergence d{shape_.place_of_triple(triple)};
    d.quantity = "Q";
    d.found = to_double(round.q[triple]);
    if (triple >= shape_.triples()) {
      d.equation = "Q is 0 after the last step";
      d.hint = last_row_hint;
      return d;
    }
    d.expected = to_double(q_[triple]);
    UpdateInputs inputs{d.step, to_double(mdp_.reward(triple)), before_[cell], entry(triple)};

    for (int agent = 0; agent < std::ssize(round.counts) && d.action == round.policy[cell]; ++agent) {
      for (const auto& [from, to, count] : round.counts[agent]) {
        if (from == cell) inputs.samples.push_back({agent, count, values_before_[to], best_before_[to]});
      }
    }
    if (!properties_.paper_rate) {
      d.equation = fmt::format("the update of {}", parameters_.algorithm->name);
      d.inputs = {{"N", static_cast<double>(inputs.after.visits)}};
      d.hint = properties_.model_based
                   ? "every Q is planned afresh from all the data, with the new V of the step after"
                   : "check the tuning in the first line, and that the update uses the V of the line before";
    } else if (inputs.samples.empty()) {
      d.equation = "a triple that the round did not visit keeps its Q";
      d.inputs = {{"N", static_cast<double>(inputs.after.visits)}, {"visits", 0}};
      d.hint = inputs.after.visits == 0 ? "Q starts at H at every step, and stays there until its first visit"
                                        : "only the action played in a visited state is updated";
    } else {
      explain_update(parameters_, inputs, d);
    }
    if (!q_was_logged_) d.hint += "; the line before has no q, so the cause may lie in an earlier round";
    return d;
  }

  const EpisodicMdp& mdp_;
  const Parameters& parameters_;
  Properties properties_;
  Shape shape_;
  Findings& findings_;
  std::unique_ptr<Learner<Number>> learner_;
  std::unique_ptr<Learner<Number>> own_;  // which adopts no logged table; null once an order was left open
  Real bonus_cap_;                        // c' sqrt(H^3 iota) / 2
  std::vector<Real> q_;                   // as last logged, or as replayed since
  std::vector<Count> visits_;
  std::vector<Number> row_;
  std::vector<int> visited_;                 // the cells of this round
  std::vector<UpdateInputs::Entry> before_;  // by cell: the played triple before this round, if it was visited
  std::vector<double> values_before_;
  std::vector<double> best_before_;  // by cell: max_a Q before this round
  bool q_was_logged_ = true;
  Updates pending_;
  Updates checked_;
};

}  // namespace fedq::oracle
