#pragma once

#include "fedq/catalogue.hpp"

namespace fedq::claims {

/// Section 2.2, of the agents that are not Byzantine. On a replay or a trace it is computed from the policies.
Real regret_of(const Path& path);

}  // namespace fedq::claims
