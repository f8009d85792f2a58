#include "fedq/mdp/start_values.hpp"

#include "fedq/sampling/random.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

TEST(StartValues, FollowAChangingPolicyInSparseAndDenseModels) {
  for (const std::string name :
       {"grid:N=4,H=8", "grid:N=3,H=6,slip=0", "riverswim:S=9,H=12", "random:H=4,S=5,A=3", "random:H=1,S=2,A=2"}) {
    const EpisodicMdp mdp = model(name);
    const Shape shape = mdp.shape;
    StartValues<Rational> values(mdp);
    Policy policy(shape.cells());
    Random random(0);
    const auto below = [&](int size) { return static_cast<int>(random.below(size)); };
    for (int round = 0; round < 200; ++round) {
      const int steps = below(shape.horizon + 1);
      for (int cell = 0; cell < shape.cell(steps, 0); ++cell) {
        if (below(3) == 0) policy[cell] = below(shape.actions);
      }
      values.forget(steps);
      const std::vector<Rational> all = policy_values(mdp, policy);
      for (const int state : {below(shape.states), below(shape.states)})
        ASSERT_EQ(values.of(state, policy), all[state]) << name << ' ' << round;
    }
  }
}

}  // namespace
}  // namespace fedq::test
