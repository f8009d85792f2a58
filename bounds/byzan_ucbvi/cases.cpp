#include "fedq/claims/case.hpp"
#include "fedq/mdp/file.hpp"

namespace fedq::claims {

std::vector<Case> byzan_ucbvi_cases() {
  const auto on = [](const std::string& name, int agents, int byzantine, const std::string& attack, Count paths) {
    return Case{name + "/" + attack,
                episodic(built_in_mdp(name)),
                {.algorithm = Algorithm::byzan_ucbvi,
                 .agents = agents,
                 .episodes = 1'000'000'000'000,
                 .delta = fraction(1, 50),
                 .own = {{"byzantine", Rational(byzantine)}, {"attack", attack}}},
                Method::sampled,
                paths};
  };
  constexpr Count for_three_deltas = 112;
  std::vector<Case> cases{on("random:H=1,S=1,A=1,seed=1", 1, 0, "none", 1),  // which meets Remark 5.5 with equality
                          on("random:H=3,S=3,A=2,seed=2", 10, 3, "edge", 8)};
  for (const char* attack : {"none", "huge", "flip", "edge", "sink", "spam"})
    cases.push_back(on("random:H=2,S=2,A=2,seed=1", 4, 1, attack, for_three_deltas));
  return cases;
}

}  // namespace fedq::claims
