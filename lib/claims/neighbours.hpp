#pragma once

#include "fedq/claims/case.hpp"
#include "fedq/sampling/random.hpp"

namespace fedq::claims {

/// A random small change to the model or the parameters, for the search. The result may be invalid.
Case mutated(Case from, Random& random);
RobustCase mutated(RobustCase from, Random& random);

}  // namespace fedq::claims
