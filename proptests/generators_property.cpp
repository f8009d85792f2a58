#include "fedq/episodic/simulation.hpp"
#include "property.hpp"

namespace fedq::test {
namespace {

TEST(Generators, ReachTheHardCases) {
  std::map<std::string, int> seen;
  const auto tally = [&] {
    const claims::Case made = *testing::cases();
    const Shape shape = made.mdp.shape;
    seen["a tie"] += optimal_support(made.mdp, solve(made.mdp)).is_g_mdp() ? 0 : 1;
    seen["a zero probability"] += std::ssize(made.mdp.next(0)) < shape.states ? 1 : 0;
    seen["H = 1"] += shape.horizon == 1 ? 1 : 0;
    seen["the largest H"] += shape.horizon == 3 ? 1 : 0;
    seen["M = 1"] += made.settings.agents == 1 ? 1 : 0;
    const Simulation<double> simulation(made.mdp, made.settings);
    auto run = simulation.start(Random(*testing::between(0, 1000)));
    while (!run.is_over()) run.play_round();
    const Parameters& p = simulation.parameters();
    const Entry<double> most = std::ranges::max(run.server().entries(), {}, &Entry<double>::visits);
    const double cap = to_double(p.c) / 2 *
                       std::sqrt(std::pow(shape.horizon, 3) * to_double(p.iota) / static_cast<double>(most.visits));
    seen["Case 2"] += most.visits > 2 * p.i0() ? 1 : 0;
    seen["the variance branch"] += is_bernstein(p.algorithm) && most.bonus < 0.99 * cap ? 1 : 0;
    seen["an unvisited triple"] += std::ranges::count(run.server().entries(), 0, &Entry<double>::visits) > 0 ? 1 : 0;
  };
  ASSERT_EQ(falsify(tally, 200), "");
  for (const auto& [name, count] : seen) EXPECT_GE(count, 10) << name;
}

TEST(ModelFile, ReadsBackAnyModel) {
  const auto property = [] {
    const Mdp mdp = *rc::gen::arbitrary<bool>() ? Mdp(*testing::episodic_mdps()) : Mdp(*testing::discounted_mdps());
    RC_ASSERT(to_json(parse_mdp(to_json(mdp), "written").mdp) == to_json(mdp));
  };
  EXPECT_EQ(falsify(property, 200), "");
}

}  // namespace
}  // namespace fedq::test
