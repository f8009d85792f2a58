#pragma once

#include "fedq/number/interval.hpp"
#include "fedq/trace/record.hpp"
#include "update_hints.hpp"

namespace fedq::oracle {

/// The rules `policy`, `update` and `value`, by a replay through the learner in enclosures.
template <Scalar Number>
class TableRules {
 public:
  TableRules(const EpisodicMdp& mdp, const Parameters& parameters, Findings& findings);

  /// Judges the policy and has the learner follow it.
  Broadcast begin_round(const Policy& policy);
  void finish_round(const trace::Round& round);

  /// N by triple.
  [[nodiscard]] const std::vector<Count>& visits() const { return visits_; }
  [[nodiscard]] Verification result() const;

 private:
  struct Updates {
    Count case_1 = 0;
    Count case_2 = 0;
    Count variance = 0;
  };

  [[nodiscard]] UpdateInputs::Entry entry(int triple) const;
  void replay(const trace::Round& round);
  void leave_open(int cell, int action);
  void adopt(int cell);
  void judge_q(const trace::Round& round);
  void judge_v(const trace::Round& round);
  [[nodiscard]] int best_action(int cell) const;
  [[nodiscard]] Real best_q(int cell) const;
  [[nodiscard]] Divergence describe_update(const trace::Round& round, int triple) const;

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
