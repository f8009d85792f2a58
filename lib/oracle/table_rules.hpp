#pragma once

#include "fedq/episodic/learner.hpp"
#include "fedq/trace/record.hpp"
#include "findings.hpp"

namespace fedq::oracle {

/// The rules `policy`, `update` and `value`, by a replay through the server in enclosures.
template <Scalar Number>
class TableRules {
 public:
  TableRules(const EpisodicMdp& mdp, const Parameters& parameters, Findings& findings);

  /// Judges the policy and adopts it, so that the server shows the round's counts N^k and limits.
  void begin_round(const Policy& policy);
  void finish_round(const trace::Round& round);

  [[nodiscard]] const Server<Number>& server() const { return learner_.server; }
  [[nodiscard]] Verification result() const;

 private:
  struct Updates {
    Count case_1 = 0;
    Count case_2 = 0;
    Count variance = 0;
  };

  /// Returns the cells in which the counts leave the order of the updates open.
  std::vector<int> feed(const trace::Round& round, Learner<Number>& learner) const;
  void replay(const trace::Round& round);
  void leave_open(const trace::Round& round, int cell);
  void judge_q(const trace::Round& round);
  void judge_v(const trace::Round& round);
  [[nodiscard]] int best_action(int cell) const;
  [[nodiscard]] Real best_q(int cell) const;
  [[nodiscard]] Divergence describe_update(const trace::Round& round, int triple) const;

  const EpisodicMdp& mdp_;
  Shape shape_;
  Findings& findings_;
  Learner<Number> learner_;
  std::optional<Learner<Number>> own_;  // which adopts no logged table; none once an order was left open
  Real bonus_cap_;                      // c' sqrt(H^3 iota) / 2
  std::vector<Real> q_;                 // as last logged, or as replayed since
  std::vector<Entry<Number>> before_;   // by cell: the played triple before this round
  std::vector<Number> values_before_;
  std::vector<Real> best_before_;  // by cell: max_a Q before this round
  bool q_was_logged_ = true;
  Updates pending_;
  Updates checked_;
};

}  // namespace fedq::oracle
