#pragma once

#include "fedq/claims/report.hpp"
#include "fedq/report/figure.hpp"

namespace fedq::reports {

/// A claim's ladders, with a panel for each parameter, and then the tightest comparison of each case.
std::vector<figures::Figure> figures_of(const claims::Result& result);

}  // namespace fedq::reports
