#include "fedq/claims/case.hpp"
#include "fedq/mdp/file.hpp"

namespace fedq::claims {

std::vector<Case> fed_ucbvi_cases() {
  const auto on = [](const std::string& name, int agents, Count paths) {
    return Case{
        name,
        episodic(built_in_mdp(name)),
        {.algorithm = Algorithm::fed_ucbvi, .agents = agents, .episodes = 1'000'000'000, .delta = fraction(1, 50)},
        Method::sampled,
        paths};
  };
  return {on("random:H=2,S=2,A=2,seed=1", 2, 20), on("random:H=3,S=3,A=2,seed=2", 10, 4)};
}

}  // namespace fedq::claims
