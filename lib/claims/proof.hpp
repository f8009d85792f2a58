#pragma once

#include "fedq/claims/report.hpp"

namespace fedq::claims {

/// Sets each result's `first_broken`, in the proof's order.
void find_first_broken(std::vector<Result>& results);

}  // namespace fedq::claims
