#include "fedq/report/exponent.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "fedq/sampling/random.hpp"

namespace fedq::reports {
namespace {

/// Of 400 noisy copies of y = x^2, the share whose band holds 2.
double coverage(int paths) {
  const std::vector<double> values{1, 2, 4, 8};
  Random random(0, paths);
  int covered = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::vector<std::vector<double>> results;
    for (const double x : values) {
      for (double& y : results.emplace_back(paths)) {
        const double radius = std::sqrt(-2 * std::log(random.uniform()));
        y = x * x * std::exp(radius * std::cos(2 * std::numbers::pi * random.uniform()) / 5);
      }
    }
    const Range band = fit_exponent(values, results, trial).band.value();
    covered += band.low <= 2 && 2 <= band.high ? 1 : 0;
  }
  return covered / 400.0;
}

TEST(Exponent, BandsCoverTheTruthEvenOnFewPaths) {
  for (const int paths : {2, 3, 10}) EXPECT_GE(coverage(paths), 0.92) << paths;
}

TEST(Exponent, NoiseThatAPathSharesAcrossValuesCancels) {
  const Exponent exponent = fit_exponent(std::vector{1., 10.}, {{1, 2, 7}, {100, 200, 700}}, 0);
  EXPECT_NEAR(exponent.band.value().low, 2, 1e-12);
  EXPECT_NEAR(exponent.band.value().high, 2, 1e-12);
}

TEST(Exponent, HasNoBandWhereAResampleHasNoLogarithm) {
  for (const double odd : {0., -1., HUGE_VAL}) {
    const Exponent exponent = fit_exponent(std::vector{1., 2.}, {{1, 1, odd}, {2, 2, 2}}, 0);
    EXPECT_DOUBLE_EQ(exponent.slope.value(), 1);
    EXPECT_FALSE(exponent.band);
  }
  EXPECT_FALSE(fit_exponent(std::vector{1., 2.}, {{1, 1, NAN}, {2, 2, 2}}, 0).slope);
  EXPECT_EQ(spread_of({1, 2, HUGE_VAL}).median, 2);
  EXPECT_EQ(spread_of({1, 2, HUGE_VAL}).band.value().high, HUGE_VAL);
}

}  // namespace
}  // namespace fedq::reports
