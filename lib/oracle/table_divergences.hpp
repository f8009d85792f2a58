#pragma once

#include "table_history.hpp"
#include "update_hints.hpp"

/// The words for a Q, a V or an action that is not the replay's.
namespace fedq::oracle {

/// A round, what the replay held before it, and the slips that apply.
struct Scene {
  const Parameters& parameters;
  const trace::Round& round;
  const TableHistory& history;
  const Slips& slips;
};

/// `inputs` has all but its samples.
Divergence describe_update(const Scene& scene, int triple, double expected, UpdateInputs inputs);

Divergence describe_value(const Scene& scene, int cell, double expected);

/// `best` is an action of greatest Q.
Divergence describe_choice(const Scene& scene, int cell, int best);

}  // namespace fedq::oracle
