#include "fedq/number/quantile.hpp"

#include <algorithm>
#include <cmath>

#include "fedq/core/error.hpp"

namespace fedq {

double quantile(std::vector<double> values, double share) {
  if (values.empty() || !(share >= 0 && share <= 1)) refuse("{} values have no quantile at {}", values.size(), share);
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::ranges::nth_element(values, below);
  const double weight = position - std::floor(position);
  if (weight == 0) return *below;
  const double above = *std::min_element(below + 1, values.end());
  return std::isinf(*below) || std::isinf(above) ? *below + above : std::lerp(*below, above, weight);
}

}  // namespace fedq
