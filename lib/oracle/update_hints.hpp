#pragma once

#include "fedq/episodic/parameters.hpp"
#include "findings.hpp"

namespace fedq::oracle {

/// All that went into one update, in plain doubles.
struct UpdateInputs {
  struct Sample {
    int agent = 0;
    Count count = 0;
    double value = 0;     // V(s')
    double uncapped = 0;  // max_a Q(s', a)
    double reward = 0;
    bool is_unvisited = false;        // s', before this round
    std::optional<double> after_end;  // V(s') of a terminated move, whose `value` is 0
  };

  struct Entry {
    Count visits = 0;
    double q = 0;
    double bonus = 0;
    double variance = 0;
  };

  int step = 0;
  double reward = 0;  // the model's
  Entry before;
  Entry after;
  std::vector<Sample> samples;  // in the order of Case 1
  bool saw_rewards = false;     // the samples have their own

  [[nodiscard]] Count visits() const { return after.visits - before.visits; }
  /// What this update adds to Q over the share of the old bonus that it keeps.
  [[nodiscard]] double added_bonus(int horizon) const;
};

/// Fills in the equation, its inputs and a hint, for a divergence that has its `expected` and `found`.
void explain_update(const Parameters& parameters, const UpdateInputs& inputs, Divergence& divergence);

}  // namespace fedq::oracle
