#pragma once

#include <array>
#include <vector>

#include "fedq/episodic/simulation.hpp"
#include "fedq/number/quantile.hpp"
#include "fedq/robust/parameters.hpp"

/// The runs behind the figures and the empirical claims.
namespace fedq::experiments {

using Values = std::vector<double>;

inline constexpr Count paper_episodes = 10'000'000;
/// Of Figures 1 and 2.
inline const std::array<Shape, 2> regret_shapes{{{2, 2, 2}, {5, 3, 2}}};

/// Appendix B: c = 2 and iota = 1.
Settings paper_settings(int agents, Count episodes, Algorithm algorithm = Algorithm::fedq_hoeffding);
/// Appendix B's random model. Its seed is fixed, so that the seed of a run changes only the paths.
EpisodicMdp paper_model(const Shape& shape);
/// The model of Robust Fed-Q's figures.
DiscountedMdp robust_model();

/// 1 / ln(1 + 1/(H (H + 1))), the limit X4.
double limiting_slope(int horizon);

/// `count` points from `first` to `last`, evenly spaced in the logarithm.
Values log_grid(double first, double last, int count);

/// One path, read at given numbers of episodes per agent. Within a round the policy is fixed, so regret is
/// interpolated.
struct Curve {
  Values regret;
  Values rounds;
  Values scalars;
  std::array<Values, 5> rounds_by_type;  // only if asked for
};

std::vector<Curve> run_curves(const EpisodicMdp& mdp, const Settings& settings, const Values& episodes,
                              std::uint64_t seed, int paths, bool classify = false);

/// The last errors of Robust Fed-Q.
Values robust_errors(const DiscountedMdp& mdp, const robust::Settings& settings, std::uint64_t seed, int paths);

/// The median over the paths at each point.
Values median_curve(const std::vector<Curve>& curves, Values Curve::* quantity);

struct Line {
  double slope = 0;
  double intercept = 0;
};

/// Least squares of y on ln x.
Line fit_to_logarithm(const Values& x, const Values& y);

}  // namespace fedq::experiments
