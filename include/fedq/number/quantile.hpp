#pragma once

#include <vector>

namespace fedq {

/// By linear interpolation between the order statistics. There must be a value, and none may be NaN.
double quantile(std::vector<double> values, double share);

}  // namespace fedq
