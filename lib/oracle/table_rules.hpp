#pragma once

#include "fedq/trace/environment.hpp"
#include "replay.hpp"
#include "table_divergences.hpp"
#include "table_watch.hpp"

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
        history_(parameters),
        watch_(history_, findings.blindness()),
        row_(shape_.actions),
        before_(shape_.cells()) {
    std::ranges::transform(mdp.rewards, std::back_inserter(rewards_), from_rational<double>);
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
    remember_q();
    history_.earlier_q = history_.q;
  }

  /// Judges the policy and has the learner follow it.
  Broadcast begin_round(const trace::Round& round) {
    const Policy& policy = round.policy;
    if (q_was_logged_) std::ranges::for_each(visited_, [&](int cell) { watch_.see_choice(cell); });
    history_.values.swap(history_.earlier_values);
    for (int cell = 0; cell < shape_.cells(); ++cell) {
      const int triple = shape_.triple(cell, policy[cell]);
      const Real best = best_q(cell);
      history_.values[cell] = to_double(learner_->v(cell));
      const bool is_the_best = q_[triple].bracket().low == best.bracket().low && best_action(cell) == policy[cell];
      findings_.judge(Rule::policy, is_the_best ? Truth::yes : compare(q_[triple], best, q_was_logged_), [&] {
        Divergence d = describe_choice(scene(round), cell, best_action(cell));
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
    misses_q_ |= !q_was_logged_;
    q_was_logged_ = !round.q.empty();
    remember_q();
    history_.policy = round.policy;
    judge_v(round);
  }

  /// N by triple.
  [[nodiscard]] const std::vector<Count>& visits() const { return history_.visits; }
  [[nodiscard]] Verification result() const {
    const Count checked = checked_.case_1 + checked_.case_2;
    Verification result = findings_.result(checked, pending_.case_1 + pending_.case_2 - checked);
    result.updates = checked;
    for (KnownSlip& slip : result.blind_to) {
      if ((misses_q_ || !has_logged_q_) && slip.rule != Rule::trigger && slip.rule != Rule::sampling)
        slip.remedy = "log q in every round";
    }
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
    return {history_.visits[triple], to_double(learner_->q(triple)),
            to_double(learner_->bonus(triple).value_or(Number())),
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
    history_.add(round, findings_.round());
    if (!round.observed.empty() && dynamic_cast<FedQ<Number>*>(learner_.get()) == nullptr &&
        has_other_rewards(round, mdp_)) {
      is_lost_ = true;
      own_.reset();
    }

    // Case 1 takes visits one at a time. By (4) each agent has at most one, but a trace that breaks (4) can have more.
    Reports<Number> reports;
    std::vector<int> open_cells;
    for (int agent = 0; const Moves& moves : round.counts) {
      const bool is_split =
          properties_.paper_rate && round.in_order && std::ranges::any_of(moves, is_case_1, &Move::from);
      reports.add(round, agent++, is_split, shape_);
      for (std::size_t i = 1; properties_.paper_rate && !round.in_order && i < moves.size(); ++i) {
        const bool differ = history_.values[moves[i].to] != history_.values[moves[i - 1].to];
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
          certainly(Real(learner_->bonus(triple).value()) * sqrt(Real(Bracket(history_.visits[triple]))) < bonus_cap_))
        ++pending_.variance;
    }
    for (const int cell : open_cells) leave_open(cell, round.policy[cell]);
    shape_.mirror(q_);
  }

  /// Counts do not give the order of the visits. Another order moves Q by less than the spread of the next values.
  void leave_open(int cell, int action) {
    own_.reset();
    const double spread =
        2 * std::abs(std::ranges::max(history_.values, {}, [](double value) { return std::abs(value); }));
    q_[shape_.triple(cell, action)] += Real(Bracket(-spread, spread));
    adopt(cell);
  }

  void adopt(int cell) {
    std::ranges::transform(std::span(q_).subspan(shape_.triple(cell, 0), shape_.actions), row_.begin(),
                           from_real<Number>);
    learner_->adopt_q(cell, row_);
    if (!v0_.empty() && history_.first_round[cell] == 0) learner_->adopt_v(cell, v0_[cell]);
  }

  void remember_q() {
    history_.q.swap(history_.earlier_q);
    std::ranges::transform(q_, history_.q.begin(), [](const Real& q) { return to_double(q); });
  }

  [[nodiscard]] UpdateInputs inputs_of(int triple) const {
    return {triple / shape_.pairs(), rewards_[triple % rewards_.size()], before_[triple / shape_.actions],
            entry(triple)};
  }

  void watch_q(const trace::Round& round) {
    for (int triple = 0; !has_logged_q_ && triple < shape_.triples(); ++triple) {
      if (shape_.has(triple) && history_.visits[triple] == 0) watch_.see_start(triple, q_[triple].bracket());
    }
    has_logged_q_ = true;
    if (!q_was_logged_ || !properties_.paper_rate) return;
    for (const int cell : visited_) {
      const int triple = shape_.triple(cell, round.policy[cell]);
      watch_.see_update(round, cell, inputs_of(triple), q_[triple].bracket(), findings_.round() == 1);
    }
  }

  void judge_q(const trace::Round& round) {
    watch_q(round);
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
      if (is_real && q_was_logged_) watch_.see_value(cell, expected);
      if (is_real && is_finite(round.v[cell])) learner_->adopt_v(cell, from_real<Number>(round.v[cell]));
      findings_.judge(Rule::value, compare(round.v[cell], expected, q_was_logged_),
                      [&] { return describe_value(scene(round), cell, to_double(expected)); });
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
    return {parameters_, round, history_, findings_.blindness().slips()};
  }

  [[nodiscard]] Divergence describe(const trace::Round& round, int triple) const {
    if (triple >= shape_.triples()) return describe_update(scene(round), triple, 0, {});
    Divergence d = describe_update(scene(round), triple, to_double(q_[triple]), inputs_of(triple));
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
  TableHistory history_;
  TableWatch watch_;
  std::vector<double> rewards_;
  std::vector<Number> row_;
  std::vector<int> visited_;                 // the cells of this round
  std::vector<UpdateInputs::Entry> before_;  // by cell: the played triple before this round, if it was visited

  bool q_was_logged_ = true;
  bool has_logged_q_ = false;  // in any round
  bool misses_q_ = false;      // in any but the last
  bool is_lost_ = false;       // the replay could not use the rewards that were observed
  Updates pending_;
  Updates checked_;
};

}  // namespace fedq::oracle
