#pragma once

#include "fedq/claims/check.hpp"

namespace fedq {

/// Every statement of the two papers, their repaired and unguarded twins, and the explicit bounds X1 to X5.
const std::vector<claims::Claim>& catalogue();

/// c*(H) of X1: optimism is proved for every c from this on.
/// For Bernstein it is the least c', 2 sqrt(H) times that.
Real proved_c(int horizon, Algorithm algorithm = Algorithm::fedq_hoeffding);

}  // namespace fedq
