#include <algorithm>
#include <cmath>
#include <map>

#include "fedq/report/sweep.hpp"

namespace fedq::reports {
namespace {

/// What an axis of the figure calls a parameter or a measure.
std::string axis_label(const std::string& name) {
  static const std::map<std::string_view, std::string_view> labels{{"H", "horizon H"},
                                                                   {"S", "states S"},
                                                                   {"A", "actions A"},
                                                                   {"agents", "agents M"},
                                                                   {"episodes", "episodes per agent"},
                                                                   {"samples", "samples per agent and pair"},
                                                                   {"byzantine", "Byzantine agents"},
                                                                   {"error", "greatest error of Q"},
                                                                   {"rounds", "communication rounds"},
                                                                   {"scalars", "numbers sent"}};
  const auto found = labels.find(name);
  return found == labels.end() ? name : std::string(found->second);
}

figures::Series line_of(const Axis& axis, const std::string& algorithm, const Measure& measure) {
  figures::Series line{.label = algorithm, .style = figures::Style::marked_band};
  const Exponent& exponent = measure.exponent;
  if (exponent.slope) line.label += fmt::format(", slope {:.2f}", *exponent.slope);
  if (exponent.band)  // rounded up, so that a narrow band does not read as none
    line.label += fmt::format(" ± {:.2f}", std::ceil(50 * (exponent.band->high - exponent.band->low)) / 100);
  for (std::size_t i = 0; i < axis.values.size(); ++i) {
    const auto& [median, band] = measure.spreads[i];
    if (!std::isfinite(median)) continue;
    const Range shown = band && std::isfinite(band->high - band->low) ? *band : Range{median, median};
    line.points.push_back({to_double(axis.values[i]), median, shown.low, shown.high});
  }
  std::ranges::sort(line.points, {}, &figures::Point::x);
  return line;
}

}  // namespace

figures::Figure to_figure(const Sweep& sweep) {
  figures::Figure figure{
      .title = "Against " + axis_label(sweep.axis.name),
      .caption =
          fmt::format("Marks are medians of {} paths, and bands run from 10% to 90% of them. A slope is that of the "
                      "logarithms, with its 95% confidence band. What is not finite is left out.",
                      sweep.paths)};
  std::vector<double> xs;
  xs.reserve(sweep.axis.values.size());
  for (const Rational& value : sweep.axis.values) xs.push_back(to_double(value));
  for (std::size_t i = 0; i < sweep.series.at(0).measures.size(); ++i) {
    const std::string& name = sweep.series.front().measures[i].name;
    figures::Panel panel{.name = name,
                         .x_label = axis_label(sweep.axis.name),
                         .y_label = axis_label(name),
                         .log_x = std::ranges::min(xs) > 0,
                         .log_y = true,
                         .x_marks = xs};
    for (int colour = 0; const SweepSeries& series : sweep.series) {
      figures::Series line = line_of(sweep.axis, series.algorithm, series.measures[i]);
      line.colour = colour++;
      panel.log_y &= std::ranges::all_of(line.points, [](const figures::Point& point) { return point.low > 0; });
      if (!line.points.empty()) panel.series.push_back(std::move(line));
    }
    if (!panel.series.empty()) figure.panels.push_back(std::move(panel));
  }
  return figure;
}

}  // namespace fedq::reports
