#include "claim_figures.hpp"

#include <fmt/format.h>

namespace fedq::reports {
namespace {

constexpr std::size_t panels_per_figure = 3;
constexpr std::size_t ladders_per_panel = 3;
constexpr double decades_per_panel = 4;

figures::Series series_of(const claims::Climb& climb) {
  figures::Series series{fmt::format("{}, slope {:.2f}{}", climb.ladder.name, climb.judged.slope,
                                     climb.ladder.is_logarithmic ? " in " + climb.scale() : "")};
  for (const claims::Reading& at : climb.readings) {
    const double spread = std::isfinite(at.error) ? std::exp(2 * at.error) : 1;
    if (at.ratio > 0) series.points.push_back({at.value, at.ratio, at.ratio / spread, at.ratio * spread});
  }
  return series;
}

std::vector<figures::Figure> ladder_figures(const claims::Result& result) {
  std::vector<figures::Panel> panels;
  for (const claims::Climb& climb : result.ladders) {
    figures::Series series = series_of(climb);
    if (series.points.empty()) continue;
    const auto has_room = [&](const figures::Panel& panel) {
      return panel.x_label == climb.ladder.parameter && panel.series.size() < ladders_per_panel &&
             std::abs(std::log10(panel.series.front().points.back().y / series.points.back().y)) < decades_per_panel;
    };
    auto panel = std::ranges::find_if(panels, has_room);
    if (panel == panels.end())
      panel = panels.insert(panel, {"", climb.ladder.parameter, "left side / order", true, true});
    panel->series.push_back(std::move(series));
  }
  std::vector<figures::Figure> all;
  for (figures::Panel& panel : panels) {
    if (all.empty() || all.back().panels.size() == panels_per_figure)
      all.push_back({"the ladders of " + result.claim.id});
    all.back().panels.push_back(std::move(panel));
  }
  if (!all.empty()) {
    all.back().caption =
        "The mean ratio on each ladder, with a band of two standard errors where its paths differ. The key gives its "
        "slope over the top rungs. A level line is a sharp exponent, and a falling one has room to spare.";
  }
  return all;
}

}  // namespace

std::vector<figures::Figure> figures_of(const claims::Result& result) {
  std::vector<figures::Figure> all = ladder_figures(result);
  figures::Series cases{"the tightest point of a case", {}, figures::Style::dots};
  for (const claims::Finding& finding : result.findings) {
    if (finding.tightest && finding.tightest->left > 0)
      cases.points.push_back({finding.tightest->right, finding.tightest->left});
  }
  if (cases.points.empty()) return all;
  const double least = std::ranges::min(cases.points, {}, &figures::Point::x).x / 10;
  const double most = std::ranges::max(cases.points, {}, &figures::Point::x).x * 10;
  const figures::Series diagonal{"equality", {{least, least}, {most, most}}, figures::Style::dashes};
  all.push_back({"observed against bound for " + result.claim.id,
                 "",
                 {{"", "bound", "observed", true, true, {cases, diagonal}}}});
  return all;
}

}  // namespace fedq::reports
