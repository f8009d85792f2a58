#include "fedq/catalogue/curves.hpp"

#include <boost/math/statistics/linear_regression.hpp>

#include "fedq/catalogue/triggers.hpp"
#include "fedq/core/parallel.hpp"
#include "fedq/mdp/families.hpp"
#include "fedq/robust/simulation.hpp"

namespace fedq::experiments {

Settings paper_settings(int agents, Count episodes, Algorithm algorithm) {
  return {.algorithm = std::move(algorithm), .agents = agents, .episodes = episodes, .c = 2, .iota = 1};
}

EpisodicMdp paper_model(const Shape& shape) { return random_mdp(shape, 1); }

DiscountedMdp robust_model() { return {paper_model({1, 4, 2}), fraction(1, 2)}; }

double limiting_slope(int horizon) { return 1 / std::log1p(1.0 / (horizon * (horizon + 1))); }

Values log_grid(double first, double last, int count) {
  Values grid(count);
  for (int i = 0; i < count; ++i)
    grid[i] = std::round(first * std::pow(last / first, static_cast<double>(i) / (count - 1)));
  grid.back() = last;
  return grid;
}

std::vector<Curve> run_curves(const EpisodicMdp& mdp, const Settings& settings, const Values& episodes,
                              std::uint64_t seed, int paths, bool classify) {
  const Simulation<double> simulation(mdp, settings);
  const TriggerType type_of = classify ? claims::trigger_types(mdp, simulation.parameters()) : nullptr;
  std::vector<Curve> curves(paths);
  in_parallel(paths, [&](Count path) {
    Curve& curve = curves[path];
    auto run = simulation.start(Random(seed, path));
    RoundEnds ends(mdp.shape, type_of);
    Totals<double> before;
    std::array<double, 5> by_type{};
    for (const double each : episodes) {
      const double wanted = each * settings.agents;
      while (static_cast<double>(run.totals().episodes) < wanted) {
        before = run.totals();
        run.play_round(classify ? std::ref(ends) : std::function<void(const Broadcast&, const Counts&)>());
        if (classify) ++by_type.at(ends.type);
      }
      const Totals<double>& after = run.totals();
      const double share =
          (wanted - static_cast<double>(before.episodes)) / static_cast<double>(after.episodes - before.episodes);
      curve.regret.push_back(std::lerp(before.regret, after.regret, share));
      curve.rounds.push_back(static_cast<double>(before.rounds) + share);
      curve.scalars.push_back(
          std::lerp(static_cast<double>(before.scalars), static_cast<double>(after.scalars), share));
      for (std::size_t type = 0; type < by_type.size(); ++type)
        curve.rounds_by_type.at(type).push_back(by_type.at(type));
    }
  });
  return curves;
}

Values robust_errors(const DiscountedMdp& mdp, const robust::Settings& settings, std::uint64_t seed, int paths) {
  const robust::Simulation<double> simulation(mdp, settings);
  Values errors(paths);
  in_parallel(paths, [&](Count path) { errors[path] = simulation.play(Random(seed, path)).error.value; });
  return errors;
}

Values median_curve(const std::vector<Curve>& curves, Values Curve::* quantity) {
  Values medians;
  for (std::size_t i = 0; i < (curves.front().*quantity).size(); ++i) {
    Values at_point(curves.size());
    std::ranges::transform(curves, at_point.begin(), [&](const Curve& curve) { return (curve.*quantity)[i]; });
    medians.push_back(quantile(at_point, 0.5));
  }
  return medians;
}

Line fit_to_logarithm(const Values& x, const Values& y) {
  Values logarithms(x.size());
  std::ranges::transform(x, logarithms.begin(), [](double value) { return std::log(value); });
  const auto [intercept, slope] = boost::math::statistics::simple_ordinary_least_squares(logarithms, y);
  return {slope, intercept};
}

}  // namespace fedq::experiments
