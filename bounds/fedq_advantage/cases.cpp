#include "fedq/claims/case.hpp"
#include "fedq/mdp/file.hpp"

namespace fedq::claims {

std::vector<Case> fedq_advantage_cases() {
  const auto on = [](const std::string& name, int agents, Count episodes, int iota, Count paths) {
    return Case{name,
                episodic(built_in_mdp(name)),
                {.algorithm = Algorithm::fedq_advantage,
                 .agents = agents,
                 .episodes = episodes,
                 .delta = fraction(1, 50),
                 .iota = iota,
                 .own = {{"n0", Rational(200)}}},
                Method::sampled,
                paths};
  };
  Case in_rationals = on("random:H=2,S=2,A=2,seed=1", 2, 500, 1, 2);
  in_rationals.method = Method::exact;
  return {in_rationals, on("random:H=5,S=3,A=2,seed=1", 10, 1'000'000'000'000, 1, 4),
          on("riverswim:H=4,S=3", 1, 1'000'000'000, 1, 4),
          on("random:H=1,S=1,A=1,seed=1", 1, limits::episodes, 1, 1),  // where Theorem 2 has least to spare
          on("random:H=2,S=2,A=2,seed=1", 2, 100'000, 25, 342)};
}

}  // namespace fedq::claims
