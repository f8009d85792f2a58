#pragma once

#include "fedq/catalogue/curves.hpp"
#include "fedq/report/figure.hpp"

/// From paths to the bands of a figure: the median, from 10% to 90%.
namespace fedq::figures {

inline constexpr auto episodes_label = "episodes per agent, T/H";

inline Point band_at(double x, const experiments::Values& values) {
  return {x, quantile(values, 0.5), quantile(values, 0.1), quantile(values, 0.9)};
}

Series band(std::string label, const experiments::Values& grid, const std::vector<experiments::Curve>& curves,
            std::invocable<const experiments::Curve&> auto quantity) {
  Series series{std::move(label)};
  for (std::size_t i = 0; i < grid.size(); ++i) {
    experiments::Values values(curves.size());
    std::ranges::transform(curves, values.begin(),
                           [&](const experiments::Curve& curve) { return std::invoke(quantity, curve)[i]; });
    series.points.push_back(band_at(grid[i], values));
  }
  return series;
}

}  // namespace fedq::figures
