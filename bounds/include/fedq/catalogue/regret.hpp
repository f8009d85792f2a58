#pragma once

#include "fedq/catalogue.hpp"

namespace fedq::claims {

/// Section 2.2, of the agents that are not Byzantine. On a replay or a trace it is computed from the policies, so a
/// claim that streams must ask for it in every window.
Real regret_of(const Path& path);

/// Does that asking, for `at_the_end`.
struct RegretSoFar {
  explicit RegretSoFar(const Path& path) { regret_of(path); }
};

}  // namespace fedq::claims
