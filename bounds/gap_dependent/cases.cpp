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
  constexpr Count enough = 100;  // at delta = 1/10, to settle a claim even if one path fails
  constexpr Count longest = limits::episodes;
  const Rational tenth = fraction(1, 10);
  both("random:H=2,S=2,A=2,seed=1", {.agents = 10, .episodes = 10'000'000, .delta = tenth}, Method::sampled, enough);
  both("random:H=3,S=3,A=2,seed=2", {.agents = 3, .episodes = 100'000, .delta = tenth}, Method::sampled, enough);
  both("lottery", {.agents = 2, .episodes = 2000}, Method::sampled, 700);
  both("riverswim:H=4,S=3", {.agents = 2, .episodes = 20'000, .delta = tenth}, Method::sampled, enough);
  both("four-types", {.agents = 8, .episodes = longest, .delta = tenth}, Method::sampled, 320);
  both("off-support", {.agents = 4, .episodes = longest, .delta = tenth}, Method::sampled, enough);
  both("gap:H=2,S=2,A=2,gap=1/2,seed=1", {.agents = 1, .episodes = longest, .delta = tenth}, Method::sampled, enough);
  both("wide-bandit", {.agents = 1, .episodes = longest, .delta = tenth}, Method::sampled, 12);
  one("tied-arms", {.episodes = 10'000'000, .c = 2}, Method::sampled, 8);
  one("tied-roads", {.episodes = 10'000'000'000, .c = 2}, Method::sampled, 8);

  // Theorem 3.1 takes delta = 1 / T_1.
  Settings known_horizon{.agents = 2, .episodes = 1'000'000'000'000};
  known_horizon.delta = 1 / resolve({2, 2, 2}, known_horizon).t1();
  both("gap:H=2,S=2,A=2,gap=1/10,seed=2", known_horizon, Method::sampled, 10);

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
    both(name, {.agents = 1 + seed % 5, .episodes = 1'000'000'000'000, .delta = fraction(1, 10)}, Method::sampled, 12);
    both(name, {.agents = 1 + seed % 3, .episodes = 200}, Method::exact, 1);
  }
  return cases;
}

}  // namespace fedq::claims
