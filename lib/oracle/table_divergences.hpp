#pragma once

#include <span>

#include "fedq/trace/record.hpp"
#include "update_hints.hpp"

/// The words for a Q or a V that is not the replay's.
namespace fedq::oracle {

/// A round, and what the replay held before it. The tables are by cell, and have one more entry for step H + 1.
struct Scene {
  const Parameters& parameters;
  const trace::Round& round;
  Count number;
  std::span<const double> values;
  std::span<const double> greatest_q;
  std::span<const Count> first_round;  // of the cell's first visit, or 0
};

/// `inputs` has all but its samples.
Divergence describe_update(const Scene& scene, int triple, double expected, UpdateInputs inputs);

Divergence describe_value(const Scene& scene, int cell, double expected, double greatest_q);

}  // namespace fedq::oracle
