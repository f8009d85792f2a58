#pragma once

#include "fedq/number/rational.hpp"

namespace fedq::claims {

/// The chance of a wrong `holds` and of a wrong `refuted`, for one claim on one sampled case.
inline constexpr double level_for_holds = 1e-3;
inline constexpr double level_for_refuted = 1e-6;
inline constexpr double level_for_means = 1e-6;

/// One-sided Clopper-Pearson bounds on a failure probability.
double failure_rate_above(Count failures, Count paths, double level = level_for_holds);
double failure_rate_below(Count failures, Count paths, double level = level_for_refuted);

/// As many paths as are affordable, at least one, and no more than would settle `delta` in spite of one failure.
Count paths_within(const Rational& delta, Count affordable);

/// How far a mean can be from the mean of `paths` >= 2 samples of the given sample variance and range, on one side.
/// From "Empirical Bernstein Bounds and Sample Variance Penalization", Theorem 4.
double mean_radius(double variance, double range, Count paths, double level = level_for_means);

}  // namespace fedq::claims
