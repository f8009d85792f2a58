#pragma once

#include "fedq/core/error.hpp"
#include "fedq/episodic/parameters.hpp"

namespace fedq {

/// (4), in integers: in floating point, floor((1/30/10) * 300) is 0.
inline Count paper_threshold(const Parameters& parameters, Count visits) {
  return std::max<Count>(1, visits / (parameters.agents * parameters.span()));
}

/// The visits to a cell at which an agent ends the round, given N^k of the action played there.
inline Count threshold(const Parameters& parameters, int cell, Count visits) {
  if (!parameters.variant.trigger)
    return parameters.algorithm->properties.one_agent ? 1 : paper_threshold(parameters, visits);
  const Count limit =
      parameters.variant.trigger({parameters.shape, parameters.agents, cell / parameters.shape.states, visits});
  const Count most = std::min(limits::episodes, limits::steps / parameters.agents / parameters.shape.cells());
  if (limit < 1 || limit > most) refuse("the trigger gave the limit {}, outside the range 1 to {}", limit, most);
  return limit;
}

}  // namespace fedq
