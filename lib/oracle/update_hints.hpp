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
  };

  struct Entry {
    Count visits = 0;
    double q = 0;
    double bonus = 0;
    double variance = 0;
  };

  int step = 0;
  double reward = 0;
  Entry before;
  Entry after;
  std::vector<Sample> samples;  // in the order of Case 1
};

/// Fills in the equation, its inputs and a hint, for a divergence that has its `expected` and `found`.
void explain_update(const Parameters& parameters, const UpdateInputs& inputs, Divergence& divergence);

}  // namespace fedq::oracle
