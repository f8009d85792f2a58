#pragma once

#include "fedq/trace/environment.hpp"
#include "replay.hpp"
#include "table_divergences.hpp"

namespace fedq::oracle {

/// The rules `policy`, `update` and `value`, by a replay through the learner in enclosures.
template <Scalar Number>
class TableRules {
 public:
  TableRules(const EpisodicMdp& mdp, const Parameters& parameters, const trace::Declared& declared, Findings& findings)
      : mdp_(mdp),
        parameters_(parameters),
        properties_(parameters.properties()),
        shape_(mdp.shape),
        findings_(findings),
        bonus_cap_((parameters.c * sqrt(pow(Real(shape_.horizon), 3) * parameters.iota) / 2).bracket()),
        v0_(spread_out<Number>(declared.v0, shape_.horizon, shape_.cells(), "v0")),
        visits_(shape_.triples()),
        first_round_(shape_.cells() + 1),
        row_(shape_.actions),
        before_(shape_.cells()),
        values_before_(shape_.cells() + 1),
        best_before_(shape_.cells() + 1) {
    const LearnerMaker<Number> make = learner_maker<Number>(mdp, parameters);
    learner_ = make();
    own_ = make();
    const auto q0 = spread_out<Number>(declared.q0, shape_.horizon, shape_.triples(), "q0");
    for (int cell = 0; cell < shape_.cells(); ++cell) {
      for (Learner<Number>* each : {learner_.get(), own_.get()}) {
        if (!q0.empty()) each->adopt_q(cell, std::span(q0).subspan(shape_.triple(cell, 0), shape_.actions));
        if (!v0_.empty()) each->adopt_v(cell, v0_[cell]);
      }
    }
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
      findings_.judge(Rule::policy, is_the_best ? Truth::yes : compare(q_[triple], best, q_was_logged_), [&] {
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
    if (is_lost_ && result.verdict == Verdict::incomplete) {
      result.reason =
          fmt::format("{} is defined for the model's own rewards, so its updates from others cannot be judged",
                      parameters_.algorithm->name);
    }
    result.has_cases = properties_.paper_rate;
    if (!result.has_cases) return result;
    result.case_1_updates = checked_.case_1;
    result.case_2_updates = checked_.case_2;
    result.variance_updates = checked_.variance;
    return result;
  }

 private:
  struct Updates {
    Count case_1 = 0;
    Count case_2 = 0;
    Count variance = 0;
  };

  /// `is_logged` says that `expected` comes from a logged table, and not from the replay.
  Truth compare(const Real& found, const Real& expected, bool is_logged) {
    return is_lost_ && !is_logged && is_finite(found) ? Truth::unknown : findings_.agrees(found, expected);
  }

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
    for (const int cell : visited_) {
      before_[cell] = entry(triple_of(cell));
      if (first_round_[cell] == 0) first_round_[cell] = findings_.round();
    }
    if (!round.observed.empty() && dynamic_cast<FedQ<Number>*>(learner_.get()) == nullptr &&
        has_other_rewards(round, mdp_)) {
      is_lost_ = true;
      own_.reset();
    }

    // Case 1 takes visits one at a time. By (4) each agent has at most one, but a trace that breaks (4) can have more.
    Reports<Number> reports;
    std::vector<int> open_cells;
    for (int agent = 0; const Moves& moves : round.counts) {
      for (const Move& move : moves) visits_[triple_of(move.from)] += move.count;
      const bool is_split =
          properties_.paper_rate && round.in_order && std::ranges::any_of(moves, is_case_1, &Move::from);
      reports.add(round, agent++, is_split, shape_);
      for (std::size_t i = 1; properties_.paper_rate && !round.in_order && i < moves.size(); ++i) {
        const bool differ = values_before_[moves[i].to] != values_before_[moves[i - 1].to];
        if (moves[i].from == moves[i - 1].from && is_case_1(moves[i].from) && differ)
          open_cells.push_back(moves[i].from);
      }
    }
    reports.teach(*learner_);
    if (own_) reports.teach(*own_);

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
    if (!v0_.empty() && first_round_[cell] == 0) learner_->adopt_v(cell, v0_[cell]);
  }

  void judge_q(const trace::Round& round) {
    for (int triple = 0; triple < std::ssize(round.q); ++triple) {
      const bool is_real = triple < shape_.triples();
      if (!shape_.has(triple)) continue;
      findings_.judge(Rule::update, compare(round.q[triple], is_real ? q_[triple] : Real(), !is_real),
                      [&] { return describe(round, triple); });
      if (!is_real || !is_finite(round.q[triple])) continue;
      if (own_) findings_.judge_drift(round.q[triple], Real(own_->q(triple)), shape_.place_of_triple(triple));
      q_[triple] = round.q[triple];
    }
    shape_.mirror(q_);
    for (int cell = 0; cell < shape_.cells(); ++cell) adopt(cell);
    if (!is_lost_) checked_ = pending_;
  }

  void judge_v(const trace::Round& round) {
    for (int cell = 0; cell < std::ssize(round.v); ++cell) {
      const bool is_real = cell < shape_.cells();
      const Real expected = is_real ? Real(learner_->v(cell)) : Real();
      if (is_real && is_finite(round.v[cell])) learner_->adopt_v(cell, from_real<Number>(round.v[cell]));
      findings_.judge(Rule::value, compare(round.v[cell], expected, q_was_logged_), [&] {
        return describe_value(scene(round), cell, to_double(expected), is_real ? to_double(best_q(cell)) : 0);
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

  [[nodiscard]] Scene scene(const trace::Round& round) const {
    return {parameters_, round, findings_.round(), values_before_, best_before_, first_round_};
  }

  [[nodiscard]] Divergence describe(const trace::Round& round, int triple) const {
    if (triple >= shape_.triples()) return describe_update(scene(round), triple, 0, {});
    Divergence d = describe_update(
        scene(round), triple, to_double(q_[triple]),
        {triple / shape_.pairs(), to_double(mdp_.reward(triple)), before_[triple / shape_.actions], entry(triple)});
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
  std::vector<Number> v0_;                // by cell, if it was declared
  std::vector<Real> q_;                   // as last logged, or as replayed since
  std::vector<Count> visits_;
  std::vector<Count> first_round_;  // by cell: of its first visit, or 0
  std::vector<Number> row_;
  std::vector<int> visited_;                 // the cells of this round
  std::vector<UpdateInputs::Entry> before_;  // by cell: the played triple before this round, if it was visited
  std::vector<double> values_before_;
  std::vector<double> best_before_;  // by cell: max_a Q before this round
  bool q_was_logged_ = true;
  bool is_lost_ = false;  // the replay could not use the rewards that were observed
  Updates pending_;
  Updates checked_;
};

}  // namespace fedq::oracle
