#include "fedq/claims/ladder.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <numeric>

#include "fedq/core/error.hpp"
#include "fedq/number/text.hpp"

namespace fedq::claims {
namespace {

using Weights = std::array<double, fitted_rungs>;
using Top = std::span<const Reading, fitted_rungs>;

/// ln(parameter) at each rung, or ln ln(parameter).
Weights abscissas(Top top, bool is_logarithmic) {
  Weights x{};
  std::ranges::transform(top, x.begin(), [&](const Reading& reading) {
    return std::log(is_logarithmic ? std::log(reading.value) : reading.value);
  });
  return x;
}

/// The least-squares slope of y on x is the sum of these weights times y.
Weights least_squares(Weights x) {
  const double mean = std::accumulate(x.begin(), x.end(), 0.0) / fitted_rungs;
  for (double& each : x) each -= mean;
  const double squares = std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
  for (double& each : x) each /= squares;
  return x;
}

/// The slope far up the ladder, if its excess falls like 1 / parameter: (r s_2 - s_1) / (r - 1) for steps of a factor
/// r.
Weights limiting_slope(const Weights& x) {
  const double r = std::max(2.0, std::exp((x[2] - x[0]) / 2));  // finer steps would only magnify rounding
  const double lower = 1 / (x[1] - x[0]) / (r - 1);
  const double upper = r / (x[2] - x[1]) / (r - 1);
  return {lower, -lower - upper, upper};
}

Weights last_slope(const Weights& x) { return {0, -1 / (x[2] - x[1]), 1 / (x[2] - x[1])}; }

double weighted_logs(Top top, const Weights& weights, double Reading::* quantity) {
  return std::transform_reduce(top.begin(), top.end(), weights.begin(), 0.0, std::plus(),
                               [&](const Reading& reading, double w) { return w * std::log(reading.*quantity); });
}

/// Student's interval by the delta method, with Welch's degrees of freedom.
Band band(Top top, const Weights& weights) {
  double variance = 0;
  double per_freedom = 0;
  for (int i = 0; i < fitted_rungs; ++i) {
    if (top[i].error == 0 || weights[i] == 0) continue;
    const double part = std::pow(weights[i] * top[i].error, 2);
    variance += part;
    per_freedom += part * part / static_cast<double>(top[i].paths - 1);
  }
  double radius = std::sqrt(variance);
  if (per_freedom > 0 && std::isfinite(radius))
    radius *= quantile(boost::math::students_t(variance * variance / per_freedom), (1 + slope_confidence) / 2);
  const double slope = weighted_logs(top, weights, &Reading::ratio);
  return {slope, slope - radius, slope + radius};
}

Trend trend_of(Top top, const Weights& x, const Band& slope) {
  const Band last = band(top, last_slope(x));
  if (slope.low <= slope_margin) return slope.high < 0.5 && last.low < 0.5 ? Trend::bounded : Trend::open;
  if (band(top, limiting_slope(x)).high > slope_margin && last.high > slope_margin) return Trend::growing;
  return last.high < 1 && last.low > -1 ? Trend::slowing : Trend::open;
}

}  // namespace

std::string Rung::label() const { return fmt::format("{}/{}={:g}", name, parameter, value); }

std::string_view name_of(Trend trend) {
  constexpr std::array names{"bounded", "slowing", "open", "growing"};
  return names.at(static_cast<std::size_t>(trend));
}

std::string describe(const Climb& climb) {
  constexpr std::array verbs{"goes", "rises ever more slowly,", "is not seen to be bounded, going", "grows"};
  const bool is_letter = climb.scale().size() == 1;
  return fmt::format("the ratio {} like {}^{:.2f} ({:.2f} to {:.2f}) on the ladder {}",
                     verbs.at(static_cast<std::size_t>(climb.trend)),
                     is_letter ? climb.scale() : fmt::format("({})", climb.scale()), climb.judged.slope,
                     climb.judged.low, climb.judged.high, climb.ladder.name);
}

std::optional<Climb> fit(const Rung& ladder, std::vector<Reading> readings) {
  std::ranges::sort(readings, {}, &Reading::value);
  if (readings.size() < fitted_rungs) return std::nullopt;
  if (std::ranges::adjacent_find(readings, {}, &Reading::value) != readings.end() ||
      !(readings.front().value > (ladder.is_logarithmic ? 1 : 0)))
    refuse("the rungs of the ladder {} need distinct positive values", quote(ladder.name));
  const Top top = std::span(readings).last<fitted_rungs>();
  const auto is_positive = [&](double Reading::* quantity) {
    return std::ranges::all_of(top, [&](const Reading& reading) { return reading.*quantity > 0; });
  };
  if (!is_positive(&Reading::ratio)) return std::nullopt;
  const Weights x = abscissas(top, ladder.is_logarithmic);
  Climb climb{ladder, readings, band(top, least_squares(abscissas(top, false))), band(top, least_squares(x))};
  climb.trend = trend_of(top, x, climb.judged);
  if (is_positive(&Reading::left) && is_positive(&Reading::order)) {
    climb.left = weighted_logs(top, least_squares(x), &Reading::left);
    climb.order = weighted_logs(top, least_squares(x), &Reading::order);
  }
  return climb;
}

}  // namespace fedq::claims
