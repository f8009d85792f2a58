#pragma once

#include "fedq/claims/check.hpp"

namespace fedq {

/// Every statement of the two papers, their repaired and unguarded twins, and the explicit bounds X1 to X5.
const std::vector<claims::Claim>& catalogue();

/// c*(H) of X1: optimism is proved for every c from this on.
Real proved_c(int horizon);

}  // namespace fedq
