#include "fedq/catalogue/curves.hpp"
#include "fedq/core/parallel.hpp"
#include "fedq/mdp/families.hpp"
#include "topics.hpp"

// What Appendix B reads off its figures, and then what we see past them. All use c = 2 and iota = 1.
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

/// At the paper's 1e7 episodes each.
double last_regret(const EpisodicMdp& mdp, int agents, Count seed, Algorithm algorithm = Algorithm::fedq_hoeffding) {
  return run_curves(mdp, paper_settings(agents, paper_episodes, std::move(algorithm)), {paper_episodes}, seed, 1)
      .front()
      .regret.front();
}

double slope_of_rounds(const EpisodicMdp& mdp, int agents, double first, double last, Count seed, int paths) {
  const Values grid = log_grid(first, last, 30);
  const auto curves = run_curves(mdp, paper_settings(agents, static_cast<Count>(last)), grid, seed, paths);
  return fit_to_logarithm(grid, median_curve(curves, &Curve::rounds)).slope;
}

Claim observation(std::string id, std::string source, std::string statement,
                  const std::function<void(Judge&, Count)>& check) {
  return {std::move(id), std::move(source), std::move(statement), Kind::observation, experiment(check)};
}

constexpr int drawn_models = 40;
constexpr double close_factor = 1.5;  // for "close" and "very similar"

/// The paper draws one model for each size, and concludes "for any given MDP". So a remark is tried on many draws,
/// which are the same at every seed, and holds if it is seen on 9 in 10.
Claim paper_remark(std::string id, std::string source, std::string_view remark, std::string_view caveat,
                   const std::function<bool(Count draw, Count seed)>& is_seen) {
  const auto check = [=](Judge& judge, Count seed) {
    std::array<bool, drawn_models> seen{};
    in_parallel(drawn_models, [&](Count i) { seen.at(i) = is_seen(i + 1, seed); });
    const auto count = std::ranges::count(seen, true);
    const std::string share = fmt::format("seen on {} of {} random models{}", count, drawn_models, caveat);
    judge.note(share);
    judge.part(share)
        .sides("the share of models that is asked for", "the share on which it was seen")
        .at_most(Real(9) / 10, Real(count) / drawn_models);
  };
  return observation(std::move(id), std::move(source),
                     fmt::format("On at least 9 in 10 random models: {}{}.", remark, caveat), check);
}

/// The draws take the sizes of Figures 1 and 2 in turn.
EpisodicMdp regret_model(Count draw) { return random_mdp(regret_shapes.at(draw % regret_shapes.size()), draw); }

Claim regret_is_logarithmic() {
  return paper_remark(
      "emp-log-regret", "Figures 1 and 2",
      "Regret / ln(T/H + 1) is nearly level, changing by at most 10% from 5e6 to 1e7 episodes", "",
      [](Count draw, Count seed) {
        const Values grid{paper_episodes / 2.0, paper_episodes};
        const Values regret =
            run_curves(regret_model(draw), paper_settings(10, paper_episodes), grid, seed, 1).front().regret;
        return std::abs(regret[1] / std::log1p(grid[1]) / (regret[0] / std::log1p(grid[0])) - 1) <= 0.1;
      });
}

// UCB-Hoeffding takes a round for each episode, and so seconds for each model. emp-ucb-ratio tries its stand-in.
Claim against_one_agent(std::string id, std::string_view remark, double most) {
  return paper_remark(std::move(id), "Figures 1 and 2", remark, ", with FedQ at M = 1 for UCB-Hoeffding",
                      [most](Count draw, Count seed) {
                        const EpisodicMdp mdp = regret_model(draw);
                        return last_regret(mdp, 10, seed) <= most * last_regret(mdp, 1, seed);
                      });
}

Claim slopes_are_similar(std::string id, std::string source, char varied) {
  const std::string remark = fmt::format(
      "from 5e5 to 1e7 episodes, the slopes of K against ln T for {} = 2, 4, 6, 8 are within a factor 3/2", varied);
  return paper_remark(std::move(id), std::move(source), remark, "", [varied](Count draw, Count seed) {
    Values slopes;
    for (const int size : {2, 4, 6, 8}) {
      const Shape shape{2, varied == 'S' ? size : 2, varied == 'A' ? size : 2};
      slopes.push_back(slope_of_rounds(random_mdp(shape, draw), varied == 'M' ? size : 2, 5e5, 1e7, seed, 1));
    }
    return std::ranges::max(slopes) <= close_factor * std::ranges::min(slopes);
  });
}

constexpr auto ours = "our experiments";

Claim regret_levels_off() {
  const auto check = [](Judge& judge, Count seed) {
    on_regret_models(judge, [&](const EpisodicMdp& mdp) {
      const Values grid = log_grid(1e11, 1e15, 5);
      const Values regret =
          median_curve(run_curves(mdp, paper_settings(10, limits::episodes), grid, seed, 3), &Curve::regret);
      for (std::size_t i = 1; i < grid.size(); ++i) {
        judge.sides("Regret / ln(T/H + 1)", "1.1 times its first value")
            .at_most(measured(regret[i] / std::log1p(grid[i])), measured(regret[0] / std::log1p(grid[0])) * 11 / 10);
      }
    });
  };
  return observation(
      "emp-late-regret", ours,
      "On two models, Regret / ln(T/H + 1) stops rising: from 1e11 to 1e15 episodes it rises by at most 10%.", check);
}

Claim stays_near_ucb() {
  const auto check = [](Judge& judge, Count seed) {
    on_regret_models(judge, [&](const EpisodicMdp& mdp) {
      const double ucb = last_regret(mdp, 1, seed, Algorithm::ucb_hoeffding);
      const auto factor = [&](int agents) {
        const Real ratio = measured(last_regret(mdp, agents, seed) / ucb);
        return greater(ratio, 1 / ratio);
      };
      judge.sides("the larger regret over the smaller, at M = 10", "2").at_most(factor(10), 2);
      judge.sides("the larger regret over the smaller, at M = 1", "3/2").at_most(factor(1), Real(3) / 2);
    });
  };
  return observation("emp-ucb-ratio", ours,
                     "On two models at 1e7 episodes, FedQ's regret is within a factor 2 of UCB-Hoeffding's at M = 10, "
                     "and within 3/2 at M = 1.",
                     check);
}

template <std::invocable<Shape&> auto varied>
void slopes_reach_the_limit(Judge& judge, Count seed) {
  for (const int size : {2, 4, 6, 8}) {
    Shape shape{2, 2, 2};
    std::invoke(varied, shape) = size;
    judge.sides("the slope's relative distance from its limit", "5%")
        .at_most(abs(measured(slope_of_rounds(paper_model(shape), 2, 1e12, 1e15, seed, 5) / limiting_slope(2)) - 1),
                 Real(1) / 20);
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
      judge.sides("the median error at 100 T", "a third of that at T")
          .at_most(error(100 * samples), error(samples) / 3);
  };
  return robust_claim("rfq-no-floor",
                      "For fixed M = 20, B = 4 and P = 10 the error tends to 0: from T = 1e4 to 1e14, under the worst "
                      "attack, each factor 100 in T cuts its median by 3 or more.",
                      Kind::observation, experiment(check));
}

}  // namespace

Claims empirical_claims() {
  constexpr std::string_view slopes =
      "On one model of each size, from 1e12 to 1e15 episodes, the slope of K against ln T for {} = 2, 4, 6, 8 is "
      "within 5% of 1 / ln(1 + 1/L).";
  return {refutable(regret_is_logarithmic()),
          against_one_agent("emp-sqrt-m",
                            "at 1e7 episodes and M = 10, FedQ's regret over sqrt(M) is at most 3/4 of one agent's",
                            0.75 * std::sqrt(10.0)),
          refutable(against_one_agent(
              "emp-approach", "at 1e7 episodes and M = 10, FedQ's regret has come down to at most 3/2 of one agent's",
              close_factor)),
          slopes_are_similar("emp-slope-m", "Figure 3", 'M'),
          refutable(slopes_are_similar("emp-slope-s", "Figure 4", 'S')),
          refutable(slopes_are_similar("emp-slope-a", "Figure 5", 'A')),
          regret_levels_off(),
          stays_near_ucb(),
          observation("emp-late-slope-s", ours, fmt::format(slopes, "S"), slopes_reach_the_limit<&Shape::states>),
          observation("emp-late-slope-a", ours, fmt::format(slopes, "A"), slopes_reach_the_limit<&Shape::actions>),
          no_error_floor()};
}

}  // namespace fedq::claims
