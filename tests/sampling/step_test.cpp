#include "fedq/episodic/simulation.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

/// A round by the definition, one draw after another.
Counts played_singly(const Kernel& kernel, int agents, const Policy& policy, Count limit, const Schedule& schedule,
                     Random& random) {
  const Shape shape = kernel.model().shape;
  Counts counts(agents);
  std::vector<Count> visits(static_cast<std::size_t>(agents) * shape.cells());
  bool reached = false;
  for (Count turn = 0; !reached; ++turn) {
    for (int agent = 0; agent < agents; ++agent) {
      const int speed = schedule.speeds.empty() ? 1 : schedule.speeds[agent];
      for (int i = 0; i < speed && (schedule.speeds.empty() || !reached); ++i) {
        int cell = schedule.adversary ? schedule.adversary(policy, agent, turn * speed + i)
                                      : kernel.draw(kernel.start(), random);
        for (int step = 1; step <= shape.horizon; ++step) {
          reached |= ++visits[agent * shape.cells() + cell] == limit;
          const int state =
              step == shape.horizon ? 0 : kernel.draw(kernel.row(shape.triple(cell, policy[cell])), random);
          counts[agent].push_back({cell, shape.cell(step, state), 1});
          cell = shape.cell(step, state);
        }
      }
    }
  }
  return counts;
}

TEST(Step, SpendsItsRandomNumbersOneEpisodeAfterAnother) {
  const auto cycling = [](const Policy&, int agent, Count episode) { return static_cast<int>((agent + episode) % 3); };
  for (const std::string name : {"random:H=3,S=3,A=2,seed=2", "riverswim:H=4,S=40", "random:H=1,S=3,A=2"}) {
    const Kernel kernel(model(name));
    Policy policy(kernel.model().shape.cells());
    for (std::size_t cell = 0; cell < policy.size(); cell += 2) policy[cell] = 1;
    for (const auto& [agents, schedule] :
         {std::pair{1, Schedule{}}, {70, {}}, {35, {cycling}}, {2, {.speeds = {2, 3}}}, {2, {cycling, {3, 1}}}}) {
      const auto sampler = step_sampler(kernel, agents, Random(11), schedule);
      Random random(11);
      for (const Count limit : {1, 3, 900, 2, 400, 1}) {
        Counts expected = played_singly(kernel, agents, policy, limit, schedule, random);
        Counts counts = sampler->play(policy, std::vector<Count>(policy.size(), limit));
        if (limit > 3) {  // too long to be listed in order
          std::ranges::for_each(expected, sort_and_merge);
          std::ranges::for_each(counts, sort_and_merge);
        }
        ASSERT_EQ(counts, expected) << name << ' ' << agents << ' ' << limit;
      }
    }
  }
}

TEST(Step, GivesAgentsSeparateDrawsFromOneSeed) {
  const Kernel kernel(model("random:H=3,S=3,A=1"));
  const auto sampler = step_sampler(kernel, 2, Random(0));
  const Counts& counts = sampler->play(Policy(9), std::vector<Count>(9, 30));
  EXPECT_NE(counts[0], counts[1]);
}

TEST(Step, FollowsAnAdversaryAndUnevenSpeeds) {
  const Kernel kernel(model("random:H=1,S=2,A=1"));
  const auto by_agent = [](const Policy&, int agent, Count) { return agent; };
  const std::vector<Count> limits{9, 7};
  EXPECT_EQ(step_sampler(kernel, 2, Random(0), {by_agent})->play(Policy(2), limits),
            (Counts{Moves(7, {0, 2, 1}), Moves(7, {1, 2, 1})}));
  EXPECT_EQ(step_sampler(kernel, 2, Random(0), {by_agent, {4, 1}})->play(Policy(2), limits),
            (Counts{Moves(9, {0, 2, 1}), Moves(2, {1, 2, 1})}));
  EXPECT_EQ(
      step_sampler(kernel, 2, Random(0), {by_agent, {4, 1}})->play(Policy(2), std::vector<Count>{30, 1, 1, 3}).back(),
      Moves(3, {1, 2, 1}));
  EXPECT_REFUSED(step_sampler(kernel, 3, Random(0), {by_agent})->play(Policy(2), limits), "chose 2");
  EXPECT_REFUSED(step_sampler(kernel, 2, Random(0), {.speeds = {1}}), "one positive speed");
  EXPECT_REFUSED(step_sampler(kernel, 2, Random(0), {.speeds = {1, 0}}), "one positive speed");
}

TEST(Step, StartsWhereThePolicyLosesMostForTheWorstAdversary) {
  const EpisodicMdp mdp =
      model(R"({"horizon": 1, "rewards": [[1, 0], [0, "1/2"]], "transitions": [[[1, 0], [1, 0]], [[1, 0], [1, 0]]]})");
  const Settings settings{.episodes = 3};
  EXPECT_EQ(Simulation<Rational>(mdp, settings, Sampling::step, worst_starts(mdp)).play(Random(0)).regret, q("3/2"));
  EXPECT_REFUSED(Simulation<double>(mdp, settings, Sampling::leap, worst_starts(mdp)), "step sampler");
}

}  // namespace
}  // namespace fedq::test
