#include "fedq/report/exponent.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/bivariate_statistics.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <numeric>

#include "fedq/core/error.hpp"
#include "fedq/core/parallel.hpp"
#include "fedq/number/quantile.hpp"
#include "fedq/sampling/random.hpp"

namespace fedq::reports {
namespace {

constexpr Count resamples = 1000;
constexpr double band_confidence = 0.95;
constexpr std::uint64_t bootstrap_substream = 0xb007;  // apart from those of the paths

using Doubles = std::vector<double>;

bool has_nan(const Doubles& numbers) {
  return std::ranges::any_of(numbers, [](double x) { return std::isnan(x); });
}

bool are_finite(const Doubles& numbers) {
  return std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); });
}

/// Of ln(median of the chosen paths) on x. It is not finite if some median has no logarithm.
double slope_over(const Doubles& x, const std::vector<Doubles>& results, const std::vector<Count>& chosen) {
  Doubles y;
  for (const Doubles& paths : results) {
    Doubles sample(chosen.size());
    std::ranges::transform(chosen, sample.begin(), [&](Count path) { return paths[path]; });
    y.push_back(std::log(fedq::quantile(std::move(sample), 0.5)));
  }
  return boost::math::statistics::covariance(x, y) / boost::math::statistics::covariance(x, x);
}

}  // namespace

Spread spread_of(const Doubles& paths) {
  if (has_nan(paths)) return {std::nan("")};
  Spread spread{fedq::quantile(paths, 0.5)};
  if (paths.size() > 1) spread.band = {fedq::quantile(paths, 0.1), fedq::quantile(paths, 0.9)};
  return spread;
}

Exponent fit_exponent(std::span<const double> values, const std::vector<Doubles>& results, std::uint64_t seed) {
  const auto is_uneven = [&](const Doubles& each) { return each.size() != results.front().size(); };
  if (values.size() != results.size() || std::ranges::any_of(results, is_uneven))
    refuse("an exponent needs the same paths at every value");
  Doubles x(values.size());
  std::ranges::transform(values, x.begin(), [](double value) { return std::log(value); });
  if (std::ranges::adjacent_find(values, std::not_equal_to()) == values.end()) return {.reason = "it needs two values"};
  if (!are_finite(x)) return {.reason = "a value is not positive"};

  const Count paths = std::ssize(results.front());
  std::vector<Count> all(paths);
  std::iota(all.begin(), all.end(), 0);
  if (std::ranges::any_of(results, has_nan)) return {.reason = "a result is not a number"};
  const double slope = slope_over(x, results, all);
  if (!std::isfinite(slope)) return {.reason = "a median is not positive and finite"};
  if (paths == 1) return {.slope = slope, .reason = "a band needs two paths"};

  Doubles slopes(resamples);
  in_parallel(resamples, [&](Count i) {
    Random random(seed, i, bootstrap_substream);
    std::vector<Count> chosen(paths);
    std::ranges::generate(chosen, [&] { return random.below(paths); });
    slopes[i] = slope_over(x, results, chosen);
  });
  if (!are_finite(slopes)) return {.slope = slope, .reason = "too many paths are not positive and finite"};
  // The bootstrap's own percentiles are far too narrow on few paths. This is Student's interval on its variance.
  const auto n = static_cast<double>(paths);
  const double radius = boost::math::quantile(boost::math::students_t(n - 1), (1 + band_confidence) / 2) *
                        std::sqrt(boost::math::statistics::variance(slopes) * n / (n - 1));
  return {slope, Range{slope - radius, slope + radius}};
}

}  // namespace fedq::reports
