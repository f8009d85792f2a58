#pragma once

#include "slips.hpp"

namespace fedq::oracle {

/// The replay's tables of this round and the last, in doubles: what a learner with a slip might have used.
struct TableHistory {
  /// The parameters must outlive it.
  explicit TableHistory(const Parameters& parameters);

  /// Takes the moves of the round, before any update is looked at.
  void add(const trace::Round& round, Count number);

  /// Fills in the samples of a cell, and what follows from them. Q must still be that from before the round.
  void complete(UpdateInputs& inputs, const trace::Round& round, int cell) const;
  /// For V after the round, which should be `value`. Q must be that from after the round.
  [[nodiscard]] ValueInputs value_after_round(int cell, double value) const;
  [[nodiscard]] double merit(const Slip& slip, int triple) const;

  RoughTuning tuning;
  Shape shape;
  std::vector<double> q;  // by triple
  std::vector<double> earlier_q;
  std::vector<double> values;  // by cell, from before the round, with one more entry for step H + 1
  std::vector<double> earlier_values;
  Policy policy;                   // of the round that gave `q`
  std::vector<Count> visits;       // N by triple
  std::vector<Count> first_round;  // by cell: of its first visit, or 0

 private:
  struct Sums {
    double values = 0;
    double squares = 0;
  };

  [[nodiscard]] ValueInputs value_inputs(int cell, double value, double earlier, bool is_unvisited) const;
  void add_moments(UpdateInputs& inputs, int cell, int action) const;

  std::vector<Sums> sums_;  // by triple, for Bernstein
  Count number_ = 0;
};

}  // namespace fedq::oracle
