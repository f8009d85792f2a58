#include "fedq/claims/statistics.hpp"

#include <boost/math/special_functions/beta.hpp>

#include "fedq/core/error.hpp"

namespace fedq::claims {

double failure_rate_above(Count failures, Count paths, double level) {
  if (failures < 0 || failures > paths || !(level > 0 && level < 1))
    refuse("{} failures on {} paths have no bound at the level {}", failures, paths, level);
  if (failures == paths) return 1;
  return boost::math::ibetac_inv(static_cast<double>(failures + 1), static_cast<double>(paths - failures), level);
}

double failure_rate_below(Count failures, Count paths, double level) {
  return 1 - failure_rate_above(paths - failures, paths, level);
}

Count paths_within(const Rational& delta, Count affordable) {
  if (delta <= 0) refuse("delta must be above 0");
  const double needed = std::ceil(9.5 / to_double(delta));  // (1 + x) e^-x < 1e-3 from x = 9.24 on
  return std::max<Count>(1, static_cast<Count>(std::min(needed, static_cast<double>(affordable))));
}

double mean_radius(double variance, double range, Count paths, double level) {
  if (paths < 2) refuse("a mean needs two paths for a radius");
  const auto n = static_cast<double>(paths);
  const double confidence = std::log(2 / level);
  return std::sqrt(2 * variance * confidence / n) + 7 * range * confidence / (3 * (n - 1));
}

}  // namespace fedq::claims
