#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace fedq::reports {

struct Range {
  double low = 0;
  double high = 0;
};

/// The median over the paths, and their 10% and 90% points, which one path does not have.
struct Spread {
  double median = 0;  // NaN if some path's result is
  std::optional<Range> band;
};

Spread spread_of(const std::vector<double>& paths);

/// The least-squares slope of ln(median) against ln(value), and a 95% confidence band for it.
struct Exponent {
  std::optional<double> slope;
  std::optional<Range> band;
  std::string reason;  // why either is missing
};

/// `results` is by value and then by path. A path may depend on its namesakes at the other values, so the bootstrap
/// draws whole paths.
Exponent fit_exponent(std::span<const double> values, const std::vector<std::vector<double>>& results,
                      std::uint64_t seed);

}  // namespace fedq::reports
