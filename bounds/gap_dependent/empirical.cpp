#include "fedq/catalogue/curves.hpp"
#include "topics.hpp"

// What Appendix B reads off its figures, each with a window and a tolerance. All use c = 2 and iota = 1.
namespace fedq::claims {
namespace {

using namespace experiments;

Real measured(double x) { return Real::around(x, screening_margin); }

/// Calls `take` with the models of Figures 1 and 2.
void on_regret_models(Judge& judge, std::invocable<const EpisodicMdp&> auto take) {
  for (const Shape& shape : regret_shapes) {
    judge.part(fmt::format("(H, S, A) = ({}, {}, {})", shape.horizon, shape.states, shape.actions));
    take(paper_model(shape));
  }
}

/// FedQ-Hoeffding's regret with 10 agents over UCB-Hoeffding's, at the paper's 1e7 episodes each.
Real regret_ratio(const EpisodicMdp& mdp, Count seed) {
  const auto regret = [&](const Settings& settings) {
    return Simulation<double>(mdp, settings).play(Random(seed)).regret;
  };
  return measured(regret(paper_settings(10, paper_episodes)) /
                  regret(paper_settings(1, paper_episodes, Algorithm::ucb_hoeffding)));
}

double slope_of_rounds(const Shape& shape, int agents, double first, double last, Count seed) {
  const Values grid = log_grid(first, last, 30);
  const auto curves = run_curves(paper_model(shape), paper_settings(agents, static_cast<Count>(last)), grid, seed, 5);
  return fit_to_logarithm(grid, median_curve(curves, &Curve::rounds)).slope;
}

Claim observation(std::string id, std::string source, std::string statement, void (*check)(Judge&, Count)) {
  return {std::move(id), std::move(source), std::move(statement), Kind::observation, experiment(check)};
}

Claim regret_levels_off() {
  const auto check = [](Judge& judge, Count seed) {
    on_regret_models(judge, [&](const EpisodicMdp& mdp) {
      const Values grid = log_grid(1e11, 1e15, 5);
      const Values regret =
          median_curve(run_curves(mdp, paper_settings(10, limits::episodes), grid, seed, 3), &Curve::regret);
      for (std::size_t i = 1; i < grid.size(); ++i) {
        judge.at_most(measured(regret[i] / std::log1p(grid[i])), measured(regret[0] / std::log1p(grid[0])) * 11 / 10);
      }
    });
  };
  return observation("emp-log-regret", "Figures 1 and 2",
                     "Regret / ln(T/H + 1) levels off: from 1e11 to 1e15 episodes it rises by at most 10%. Within the "
                     "paper's 1e7 episodes it may still be climbing.",
                     check);
}

Claim better_than_root_m() {
  const auto check = [](Judge& judge, Count seed) {
    on_regret_models(
        judge, [&](const EpisodicMdp& mdp) { judge.at_most(regret_ratio(mdp, seed) / sqrt(Real(10)), Real(3) / 4); });
  };
  return observation("emp-sqrt-m", "Figures 1 and 2",
                     "At 1e7 episodes and M = 10, FedQ's regret over sqrt(M) is at most 3/4 of UCB-Hoeffding's.",
                     check);
}

Claim approaches_ucb() {
  const auto check = [](Judge& judge, Count seed) {
    on_regret_models(judge, [&](const EpisodicMdp& mdp) {
      const Real ratio = regret_ratio(mdp, seed);
      judge.at_most(greater(ratio, 1 / ratio), 2);
    });
  };
  return observation("emp-approach", "Figures 1 and 2",
                     "At 1e7 episodes and M = 10, FedQ's regret is within a factor 2 of UCB-Hoeffding's. The ratio "
                     "does not tend to 1.",
                     check);
}

Claim slope_ignores_agents() {
  const auto check = [](Judge& judge, Count seed) {
    Values slopes;
    for (const int agents : {2, 4, 6, 8}) slopes.push_back(slope_of_rounds({2, 2, 2}, agents, 5e5, 1e7, seed));
    judge.at_most(measured(std::ranges::max(slopes) / std::ranges::min(slopes)), Real(3) / 2);
  };
  return observation("emp-slope-m", "Figure 3",
                     "From 5e5 to 1e7 episodes, the slopes of K against ln T for M = 2, 4, 6, 8 are within a factor "
                     "3/2; a slope linear in M would give 4.",
                     check);
}

template <std::invocable<Shape&> auto varied>
void slopes_reach_the_limit(Judge& judge, Count seed) {
  for (const int size : {2, 4, 6, 8}) {
    Shape shape{2, 2, 2};
    std::invoke(varied, shape) = size;
    judge.at_most(abs(measured(slope_of_rounds(shape, 2, 1e12, 1e15, seed) / limiting_slope(2)) - 1), Real(1) / 20);
  }
}

Claim no_error_floor() {
  const auto check = [](Judge& judge, Count seed) {
    const auto error = [&](Count samples) {
      return measured(quantile(
          robust_errors(robust_model(), {.agents = 20, .samples = samples, .byzantine = 4, .buckets = 10}, seed, 15),
          0.5));
    };
    for (Count samples = 10'000; samples <= 1'000'000'000'000; samples *= 100)
      judge.at_most(error(100 * samples), error(samples) / 3);
  };
  return robust_claim("rfq-no-floor",
                      "For fixed M = 20, B = 4 and P = 10 the error tends to 0: from T = 1e4 to 1e14, under the worst "
                      "attack, each factor 100 in T cuts its median by 3 or more.",
                      Kind::observation, experiment(check));
}

}  // namespace

Claims empirical_claims() {
  constexpr std::string_view slopes =
      "From 1e12 to 1e15 episodes, the slope of K against ln T for {} = 2, 4, 6, 8 is within 5% of 1 / ln(1 + 1/L). In "
      "the paper's window exploration has not ended, and the slopes differ.";
  return {regret_levels_off(),
          better_than_root_m(),
          approaches_ucb(),
          slope_ignores_agents(),
          observation("emp-slope-s", "Figure 4", fmt::format(slopes, "S"), slopes_reach_the_limit<&Shape::states>),
          observation("emp-slope-a", "Figure 5", fmt::format(slopes, "A"), slopes_reach_the_limit<&Shape::actions>),
          no_error_floor()};
}

}  // namespace fedq::claims
