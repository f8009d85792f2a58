#include "fedq/claims/case.hpp"
#include "fedq/mdp/file.hpp"

namespace fedq::claims {

std::vector<Case> gap_dependent_cases(Effort effort) {
  std::vector<Case> cases;
  const auto one = [&](const std::string& name, const Settings& settings, Method method, Count paths) {
    cases.push_back({name, episodic(built_in_mdp(name)), settings, method, paths});
  };
  const auto both = [&](const std::string& name, Settings settings, Method method, Count paths) {
    one(name, settings, method, paths);
    settings.algorithm = Algorithm::fedq_bernstein;
    one(name, settings, method, paths);
  };
  // No claim may fail with more than 5 delta, so at this delta no allowance is above 1/10.
  const Rational delta = fraction(1, 50);
  // Paths without a failure that settle an allowance of 5, 3 and 1 times delta.
  constexpr Count for_five = 66;
  constexpr Count for_three = 112;
  constexpr Count for_one = 342;
  constexpr Count longest = limits::episodes;
  both("random:H=2,S=2,A=2,seed=1", {.agents = 10, .episodes = 10'000'000, .delta = delta}, Method::sampled, for_five);
  both("random:H=3,S=3,A=2,seed=2", {.agents = 3, .episodes = 100'000, .delta = delta}, Method::sampled, 20);
  both("lottery", {.agents = 2, .episodes = 2000}, Method::sampled, 700);
  both("coin-toss:H=3", {.agents = 2, .episodes = 500, .delta = delta}, Method::sampled, for_one);
  both("riverswim:H=4,S=3", {.agents = 2, .episodes = 20'000, .delta = delta}, Method::sampled, 20);
  both("four-types", {.agents = 8, .episodes = longest, .delta = delta}, Method::sampled, for_five);
  both("off-support", {.agents = 4, .episodes = longest, .delta = delta}, Method::sampled, for_five);
  // The short run ends soon after the bounds begin to bite, so that its paths are cheap and can settle a mean.
  const std::string wide_gap = "gap:H=2,S=2,A=2,gap=1/2,seed=1";
  both(wide_gap, {.agents = 2, .episodes = 500'000, .delta = delta}, Method::sampled, for_one);
  both(wide_gap, {.agents = 1, .episodes = longest, .delta = delta}, Method::sampled, for_three);
  both("gap:H=3,S=2,A=2,gap=1/2,seed=1", {.agents = 2, .episodes = longest, .delta = delta}, Method::sampled, for_five);
  both("wide-bandit", {.agents = 1, .episodes = longest, .delta = delta}, Method::sampled, for_five);
  one("tied-arms", {.episodes = 10'000'000, .c = 2}, Method::sampled, 8);
  one("tied-roads", {.episodes = 10'000'000'000, .c = 2}, Method::sampled, 8);

  // Theorem 3.1 takes delta = 1 / T_1.
  Settings known_horizon{.agents = 2, .episodes = 1'000'000'000'000};
  known_horizon.delta = 1 / resolve({2, 2, 2}, known_horizon).t1();
  both("gap:H=2,S=2,A=2,gap=1/10,seed=2", known_horizon, Method::sampled, 10);

  // It also allows any starts and uneven agents. Those are played an episode at a time, until its bound bites.
  const auto scheduled = [&](StartRule starts, const std::vector<int>& speeds) {
    both(wide_gap, {.agents = 3, .episodes = 400'000, .delta = delta}, Method::sampled, 4);
    for (Case& made : std::span(cases).last(2)) std::tie(made.starts, made.speeds) = std::tie(starts, speeds);
  };
  scheduled(StartRule::adversarial, {});
  scheduled(StartRule::random, {1, 7, 2});
  scheduled(StartRule::adversarial, {1, 1, 100});

  one("one-state", {.episodes = 30, .c = 2, .iota = 1}, Method::exact, 1);
  both("lottery", {.agents = 3, .episodes = 150}, Method::exact, 3);
  both("random:H=1,S=2,A=3,seed=3", {.agents = 2, .episodes = 60}, Method::exact, 3);
  both("random:H=3,S=2,A=2,seed=4", {.agents = 2, .episodes = 250, .c = fraction(1, 20), .iota = 1}, Method::exact, 2);
  both("grid:H=3,N=2", {.agents = 1, .episodes = 120}, Method::exact, 2);
  // A small iota brings the variance branch of (17) within reach of rationals.
  both("random:H=2,S=2,A=2,seed=5", {.episodes = 1500, .c = 1, .iota = fraction(1, 4)}, Method::exact, 2);
  both("lottery", {.episodes = 7}, Method::exhaustive, 0);
  both("random:H=2,S=2,A=2,seed=6", {.agents = 2, .episodes = 2}, Method::exhaustive, 0);
  one("random:H=1,S=2,A=2,seed=7", {.episodes = 8, .c = fraction(1, 10), .iota = 1}, Method::exhaustive, 0);

  for (int seed = 0; effort == Effort::full && seed < 12; ++seed) {
    const std::string name =
        fmt::format("random:H={},S={},A={},seed={}", 1 + seed % 4, 2 + seed % 3, 2 + seed % 2, 10 + seed);
    both(name, {.agents = 1 + seed % 5, .episodes = 1'000'000'000'000, .delta = delta}, Method::sampled, 12);
    both(name, {.agents = 1 + seed % 3, .episodes = 200}, Method::exact, 1);
  }
  return cases;
}

}  // namespace fedq::claims
