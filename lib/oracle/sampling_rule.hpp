#pragma once

#include <span>

#include "fedq/sampling/counts.hpp"
#include "findings.hpp"

namespace fedq::oracle {

/// Whether the moves of a trace can have come from its model. Each statistical test watches a nonnegative
/// supermartingale, so by Ville's inequality looking after every round costs nothing: together they raise a false alarm
/// on at most one honest trace in a million.
class SamplingRule {
 public:
  SamplingRule(const Tables<Rational>& mdp, int agents, bool has_steps, Findings& findings);

  /// `count` moves out of `triple`.
  struct Draw {
    int triple = 0;
    int state = 0;
    Count count = 0;
    bool operator==(const Draw&) const = default;
  };

  /// One agent's draws of a round: by episode, with state -1 where none was logged, or else sorted and merged.
  using Draws = std::vector<Draw>;

  void judge(const std::vector<Draws>& by_agent, bool in_order);

 private:
  struct Row {
    std::vector<Count> seen;  // by outcome, once there is any
    Count total = 0;
    Count next_test = 1;
  };
  struct Pair {
    int first;
    int second;
    double wealth = 0;  // of bets that the two will draw the same
  };

  [[nodiscard]] int outcome_of(const Draw& draw) const;
  [[nodiscard]] Divergence at(int triple) const;
  void tally(int agent, const Draw& draw);
  void test_fit(int triple);
  void bet_on_sharing(Pair& pair, const Draws& first, const Draws& second, bool in_order, double enough) const;
  void test_independence(Pair& pair, const Draws& first, const Draws& second, bool in_order);
  [[nodiscard]] double log_chance(std::span<const Draw> draws) const;
  [[nodiscard]] double sharing_alarm() const;
  [[nodiscard]] double misfit_alarm() const;
  void look_for_sharing(const std::vector<Draws>& by_agent, bool in_order);
  [[nodiscard]] bool would_show_transposing(int triple);

  Tables<double> model_;
  bool has_steps_;
  Findings& findings_;
  std::vector<Row> rows_;  // steps that share a row of the model share its tally
  std::vector<int> touched_;
  std::vector<Pair> pairs_;
  Watch sharing_{&slip_called(shared_stream)};
  Pair twins_{};  // an agent, and a copy of it
  const Slip& transposing_ = slip_called(kernel_transposed);
  std::vector<double> columns_;  // by row of the model: the sum of the chances of coming to its state by its action
};

}  // namespace fedq::oracle
