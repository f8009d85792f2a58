#include "fedq/catalogue/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bands.hpp"

namespace fedq::figures {
namespace {

using namespace experiments;

struct Runs {
  std::uint64_t seed;
  int paths;

  [[nodiscard]] std::vector<Curve> on(const Shape& shape, Settings settings, const Values& grid) const {
    settings.episodes = static_cast<Count>(grid.back());
    return run_curves(paper_model(shape), settings, grid, seed, paths);
  }
  [[nodiscard]] Series regret(std::string label, const Shape& shape, const Settings& settings,
                              const Values& grid) const {
    return band(std::move(label), grid, on(shape, settings, grid), &Curve::regret);
  }
};

Series divided(Series series, std::invocable<double> auto by) {
  for (auto& [x, y, low, high] : series.points)
    std::tie(y, low, high) = std::tuple(y / by(x), low / by(x), high / by(x));
  return series;
}

std::string name_of(const Shape& s) { return fmt::format("(H, S, A) = ({}, {}, {})", s.horizon, s.states, s.actions); }

Figure regret_figure(const Runs& runs, int number, const Shape& shape) {
  Values grid = log_grid(10, 1e5, 25);
  for (int i = 2; i <= 100; ++i) grid.push_back(1e5 * i);
  const Series fedq = runs.regret("FedQ-Hoeffding", shape, paper_settings(10, paper_episodes), grid);
  const Series ucb =
      runs.regret("UCB-Hoeffding", shape, paper_settings(1, paper_episodes, Algorithm::ucb_hoeffding), grid);
  Series scaled = divided(fedq, [](double) { return std::sqrt(10.0); });
  scaled.label = "FedQ-Hoeffding / √M";
  const Panel plain{"regret", episodes_label, "regret", false, false, {fedq, ucb, scaled}};
  Panel adjusted{"regret over the logarithm", episodes_label, "regret / ln(T/H + 1)", false};
  for (const Series& series : plain.series)
    adjusted.series.push_back(divided(series, [](double x) { return std::log1p(x); }));
  const auto& curve = adjusted.series.front().points;
  return {
      fmt::format("Figure {}: regret at {}, M = 10", number, name_of(shape)),
      fmt::format("At 1e7 episodes FedQ's median regret is {:.2f} times UCB-Hoeffding's, where a regret growing like "
                  "√M would give 3.16. "
                  "Over the second half of the run, regret over the logarithm changes by {:+.1f}%.",
                  fedq.points.back().y / ucb.points.back().y, 100 * (curve.back().y / curve[curve.size() - 51].y - 1)),
      {plain, adjusted}};
}

/// Rounds at H = 2 as one of M, S and A varies. Appends the slopes to `caption`.
Panel rounds_panel(const Runs& runs, char varied, const Values& grid, std::string& caption) {
  Panel panel{fmt::format("{} varies", varied), episodes_label, "rounds, K"};
  std::vector<double> slopes;
  for (const int size : {2, 4, 6, 8}) {
    const Shape shape{2, varied == 'S' ? size : 2, varied == 'A' ? size : 2};
    const auto curves = runs.on(shape, paper_settings(varied == 'M' ? size : 2, 1), grid);
    const Line fit = fit_to_logarithm(grid, median_curve(curves, &Curve::rounds));
    const auto colour = static_cast<int>(slopes.size());
    slopes.push_back(fit.slope);
    panel.series
        .emplace_back(band(fmt::format("{} = {}, slope {:.1f}", varied, size, fit.slope), grid, curves, &Curve::rounds))
        .colour = colour;
    Series& line = panel.series.emplace_back(Series{.style = Style::dashes, .colour = colour});
    for (const double x : {grid.front(), grid.back()})
      line.points.push_back({x, fit.intercept + fit.slope * std::log(x)});
  }
  caption += fmt::format("Slopes against ln T for {} = 2, 4, 6, 8: {:.2f}. ", varied, fmt::join(slopes, ", "));
  return panel;
}

std::string limit_note() { return fmt::format("The limit, 1 / ln(1 + 1/6), is {:.3f}.", limiting_slope(2)); }

Figure rounds_figure(const Runs& runs, int number, char varied) {
  Figure figure{fmt::format("Figure {}: rounds as {} varies, in the paper's window", number, varied)};
  figure.panels = {rounds_panel(runs, varied, log_grid(5e5, 1e7, 30), figure.caption)};
  figure.caption += limit_note() + " A slope above it means that exploration has not ended within the window.";
  return figure;
}

Figure long_rounds(const Runs& runs) {
  Figure figure{"Figures 3 to 5, from 1e10 to 1e15 episodes"};
  for (const char varied : {'M', 'S', 'A'})
    figure.panels.push_back(rounds_panel(runs, varied, log_grid(1e10, 1e15, 30), figure.caption));
  figure.caption += limit_note();
  return figure;
}

/// A panel of regret for each model of Figures 1 and 2. The caption gains the change in the last series from 1e12 on.
Figure long_regret_figure(Figure figure, std::invocable<const Shape&> auto series_of) {
  for (const Shape& shape : regret_shapes) {
    const auto& points =
        figure.panels.emplace_back(Panel{name_of(shape), episodes_label, "regret", true, false, series_of(shape)})
            .series.back()
            .points;
    const Point from = *std::ranges::find(points, 1e12, &Point::x);
    figure.caption += fmt::format(" At {} it changes by {:+.1f}% from 1e12 to 1e15 episodes.", name_of(shape),
                                  100 * (points.back().y / from.y - 1));
  }
  return figure;
}

Series with_fixed_iota(const Runs& runs, const Shape& shape) {
  return runs.regret("iota = 1", shape, paper_settings(10, 1), log_grid(1e2, 1e15, 53));
}

Figure long_regret(const Runs& runs) {
  return long_regret_figure(
      {"Figures 1 and 2, out to 1e15 episodes", "The regret of FedQ-Hoeffding with c = 2, iota = 1 and M = 10."},
      [&](const Shape& shape) { return std::vector{with_fixed_iota(runs, shape)}; });
}

Figure tuned_regret(const Runs& runs) {
  const auto both = [&](const Shape& shape) {
    Series tuned{"tuned iota"};
    for (const double episodes : log_grid(1e3, 1e15, 13)) {
      tuned.points.push_back(runs.regret("", shape, {.agents = 10, .c = 2}, {episodes}).points.front());
    }
    return std::vector{with_fixed_iota(runs, shape), tuned};
  };
  return long_regret_figure({"Regret with iota fixed and tuned",
                             "The ln T of Theorem 3.1 comes from iota. Each point of the tuned curve ends a run of its "
                             "own, with c = 2 and iota = ln(2 S A H T1 / delta)."},
                            both);
}

Figure rounds_by_type(const Runs& runs) {
  const EpisodicMdp mdp{
      {{2, 2, 2}, uniform_law(2), {1, 0, 1, 0, 1, 0, fraction(1, 16), 0}, std::vector(4, uniform_law(2))}};
  const Values grid = log_grid(1, 1e15, 151);
  const auto curves = run_curves(mdp, {.agents = 8, .episodes = limits::episodes}, grid, runs.seed, runs.paths, true);
  Panel panel{"rounds by type", episodes_label, "rounds", true, false, {band("all", grid, curves, &Curve::rounds)}};
  for (int type = 1; const char* numeral : {"I", "II", "III", "IV"}) {
    panel.series.push_back(band(fmt::format("type {}", numeral), grid, curves,
                                [&](const Curve& curve) -> const Values& { return curve.rounds_by_type.at(type); }));
    ++type;
  }
  const Point end = panel.series.front().points.back();
  panel.series.push_back(
      {"slope of X4", {{1, end.y - limiting_slope(2) * std::log(end.x)}, {end.x, end.y}}, Style::dashes});
  return {"Rounds by type of trigger",
          "H = S = A = 2, fair-coin moves, gaps 1 and 1/16, M = 8 and the proved tuning. A round counts under its "
          "least type. " +
              limit_note(),
          {panel}};
}

Figure both_bonuses(const Runs& runs) {
  Figure figure{"Hoeffding's bonus beside Bernstein's",
                "c = c' = 2, iota = 1 and M = 10. Q holds half of (17), so at equal constants Bernstein's bonus is at "
                "most half of Hoeffding's. "};
  const Values grid = log_grid(10, 1e12, 45);
  for (const Shape& shape : regret_shapes) {
    const Series hoeffding = runs.regret("FedQ-Hoeffding", shape, paper_settings(10, 1), grid);
    const Series bernstein =
        runs.regret("FedQ-Bernstein", shape, paper_settings(10, 1, Algorithm::fedq_bernstein), grid);
    figure.caption += fmt::format("At {} Bernstein ends with {:.2f} of the regret. ", name_of(shape),
                                  bernstein.points.back().y / hoeffding.points.back().y);
    figure.panels.push_back({name_of(shape), episodes_label, "regret", true, true, {hoeffding, bernstein}});
  }
  return figure;
}

Panel robust_panel(const Runs& runs, Panel panel, const Values& grid, std::invocable<double> auto settings_at) {
  panel.series = {{"Robust Fed-Q"}, {"plain averaging"}, {"averaging, no adversary"}};
  for (const double x : grid) {
    robust::Settings settings = settings_at(x);
    panel.series[0].points.push_back(band_at(x, robust_errors(robust_model(), settings, runs.seed, runs.paths)));
    settings.aggregator = robust::Aggregator::mean;
    settings.attack = robust::make_attack("huge", 10);
    panel.series[1].points.push_back(band_at(x, robust_errors(robust_model(), settings, runs.seed, runs.paths)));
    settings.byzantine = 0;
    panel.series[2].points.push_back(band_at(x, robust_errors(robust_model(), settings, runs.seed, runs.paths)));
  }
  return panel;
}

Figure robust_figure(const Runs& runs) {
  constexpr auto error = "sup norm of Q − Q*";
  const auto with = [](double agents, double byzantine, double samples) {
    return robust::Settings{.agents = static_cast<int>(agents),
                            .samples = static_cast<Count>(samples),
                            .byzantine = static_cast<int>(byzantine)};
  };
  return {"Robust Fed-Q beside plain averaging",
          "S = 4, A = 2 and gamma = 1/2; unless varied, M = 100, T = 1e6 and a tenth of the agents are Byzantine. "
          "Robust Fed-Q faces the worst attack on "
          "its median. Against plain averaging the Byzantine agents merely send 10; they could cause any error.",
          {robust_panel(runs, {"T varies", "samples per agent and pair, T", error, true, true}, log_grid(1e3, 1e12, 10),
                        [&](double t) { return with(100, 10, t); }),
           robust_panel(runs, {"M varies", "agents, M", error, true, true}, {10, 30, 100, 300, 1000},
                        [&](double m) { return with(m, m / 10, 1e6); }),
           robust_panel(runs, {"B varies", "Byzantine agents, in percent", error, false, true},
                        {0, 1, 2, 5, 10, 20, 30, 40, 49}, [&](double b) { return with(100, b, 1e6); })}};
}

}  // namespace

std::vector<Recipe> paper_figures() {
  const auto of = [](std::string_view name, auto make, const auto&... arguments) {
    return Recipe{name, [=](std::uint64_t seed, int paths) { return make({seed, paths}, arguments...); }};
  };
  return {of("figure-1", regret_figure, 1, regret_shapes[0]),
          of("figure-2", regret_figure, 2, regret_shapes[1]),
          of("figure-3", rounds_figure, 3, 'M'),
          of("figure-4", rounds_figure, 4, 'S'),
          of("figure-5", rounds_figure, 5, 'A'),
          of("long-regret", long_regret),
          of("tuned-regret", tuned_regret),
          of("long-rounds", long_rounds),
          of("trigger-types", rounds_by_type),
          of("bernstein", both_bonuses),
          of("robust", robust_figure),
          {"table-1", [](std::uint64_t seed, int paths) { return table_1(seed, paths, Tuning::experimental); }},
          {"table-1-proved", [](std::uint64_t seed, int paths) { return table_1(seed, paths, Tuning::proved); }},
          {"bernstein-tunings", bernstein_tunings},
          {"advantage", advantage_experiment}};
}

}  // namespace fedq::figures
