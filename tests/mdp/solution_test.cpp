#include "fedq/mdp/solution.hpp"

#include "fedq/mdp/evaluate.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

/// The expected reward from a cell on, summed over trajectories.
Rational value_by_trajectories(const EpisodicMdp& mdp, const Policy& policy, int step, int state) {
  if (step == mdp.shape.horizon) return 0;
  const int triple = mdp.shape.triple(mdp.shape.cell(step, state), policy[mdp.shape.cell(step, state)]);
  Rational value = mdp.reward(triple);
  for (const auto& [next, probability] : mdp.next(triple))
    value += probability * value_by_trajectories(mdp, policy, step + 1, next);
  return value;
}

TEST(Solve, AgreesWithEnumerationOfAllPolicies) {
  for (const char* name : {"random:H=2,S=2,A=3,seed=1", "random:H=3,S=2,A=2,seed=2", "random:H=1,S=3,A=2",
                           "riverswim:H=3,S=3", "forest:H=3"}) {
    const EpisodicMdp mdp = model(name);
    const Shape shape = mdp.shape;
    std::vector<Rational> best(shape.cells() + shape.states);
    for (int code = 0; code < pow(Integer(shape.actions), static_cast<unsigned>(shape.cells())); ++code) {
      Policy policy;
      for (int rest = code; std::ssize(policy) < shape.cells(); rest /= shape.actions)
        policy.push_back(rest % shape.actions);
      const std::vector<Rational> values = policy_values<Rational>(mdp, policy);
      for (int cell = 0; cell < shape.cells(); ++cell) {
        ASSERT_EQ(values[cell], value_by_trajectories(mdp, policy, cell / shape.states, cell % shape.states));
        best[cell] = std::max(best[cell], values[cell]);
      }
    }
    EXPECT_EQ(solve(mdp).v, best) << name;
  }
}

TEST(Solve, GivesTheLotteryWorkedOnPaper) {
  const Solution solution = solve(model(lottery));
  EXPECT_THAT(solution.q, ElementsAre(q("1/2"), q("1/2"), q("1/2"), q("1/2"), 0, 0, 1, 0));
  EXPECT_EQ(solution.value, q("1/2"));
  EXPECT_EQ(solution.min_gap, Rational(1));
  const OptimalSupport support = optimal_support(model(lottery), solution);
  EXPECT_THAT(support.occupancy, ElementsAre(1, 0, q("1/2"), q("1/2")));
  EXPECT_EQ(support.tied_cell, 0);
  EXPECT_FALSE(support.c_st);
}

TEST(Solve, AllowsATieWhereTheOptimalPolicyNeverGoes) {
  const EpisodicMdp mdp = model(R"({"horizon": 2, "initial": ["1/4", "3/4", 0], "rewards": [[1, 0], [1, 0], [0, 0]],
      "transitions": [[{"0": 1}, {"2": 1}], [{"1": 1}, {"2": 1}], [{"2": 1}, {"2": 1}]]})");
  const OptimalSupport support = optimal_support(mdp, solve(mdp));
  EXPECT_TRUE(support.is_g_mdp());
  EXPECT_EQ(support.c_st, q("1/4"));
}

TEST(Solve, FindsNoGapWhenAllRewardsAreZero) {
  const std::string zeros = R"({"horizon": 3, "rewards": [[0, 0]], "transitions": [[[1], [1]]]})";
  const Solution solution = solve(model(zeros, {.rescale_rewards = true}));
  EXPECT_EQ(solution.value, 0);
  EXPECT_FALSE(solution.min_gap);
}

TEST(Solve, GivesTheForestOfTheToolboxes) {
  const Solution solution = solve(discounted_model("forest", q("24/25")));
  EXPECT_THAT(solution.v, ElementsAre(q("46656/625"), q("48816/625"), q("51316/625")));
  EXPECT_THAT(solution.policy, ElementsAre(0, 0, 0));
}

TEST(Solve, MeetsTheDiscountedBellmanEquationExactly) {
  // The last is a tie that doubles cannot see through, so policy iteration must correct the first guess.
  for (const auto& [name, discount] :
       {std::pair{"random:S=6,A=3,seed=1", "0.9"},
        {"grid:N=3", "0.999999"},
        {"riverswim", "0"},
        {R"({"rewards": [[1, "1.0000000000000000000001"]], "transitions": [[[1], [1]]]})", "1/2"}}) {
    const DiscountedMdp mdp = discounted_model(name, q(discount));
    const Solution solution = solve(mdp);
    for (int pair = 0; pair < mdp.shape.pairs(); ++pair) {
      EXPECT_EQ(solution.q[pair], mdp.reward(pair) + mdp.discount * expectation(mdp.next(pair), solution.v)) << name;
      EXPECT_GE(solution.gap(pair), 0);
    }
  }
}

TEST(Solve, RefusesWhatItCouldNotFinish) {
  EXPECT_REFUSED(solve(model("grid:N=10,H=10000,slip=0.123456789")), "`horizon`");
  EXPECT_REFUSED(solve(discounted_model("riverswim:S=3001", q("1/2"))), "limit of 3000");
}

TEST(Model, IsValidatedWhenBuiltByHand) {
  const EpisodicMdp good = model(lottery);
  const auto broken = [&](auto change) {
    EpisodicMdp mdp = good;
    change(mdp);
    return refusal([&] { solve(mdp); });
  };
  EXPECT_THAT(broken([](auto& m) { m.rewards.pop_back(); }), HasSubstr("7 entries"));
  EXPECT_THAT(broken([](auto& m) { m.initial.front().probability /= 2; }), HasSubstr("start law"));
  EXPECT_THAT(broken([](auto& m) { m.transitions[1][1].state = 2; }), HasSubstr("state 0, action 1"));
  EXPECT_THAT(broken([](auto& m) { m.transitions[1][1].state = 0; }), HasSubstr("increasing"));
  EXPECT_THAT(broken([](auto& m) { m.transitions[0] = {{0, 0}, {1, 1}}; }), HasSubstr("positive"));
  EXPECT_THAT(broken([](auto& m) { m.shape.states = 0; }), HasSubstr("at least one"));
  EXPECT_REFUSED(solve(DiscountedMdp{good, q("1/2")}), "no step axis");
}

TEST(Families, HaveTheGapThatWasAskedFor) {
  for (const char* gap : {"1/1000", "1/2", "1"}) {
    const EpisodicMdp mdp = model(fmt::format("gap:H=3,S=4,A=3,gap={},seed=5", gap));
    require_unit_rewards(mdp);
    EXPECT_EQ(solve(mdp).min_gap, q(gap));
    EXPECT_TRUE(optimal_support(mdp, solve(mdp)).is_g_mdp());
  }
}

TEST(Families, DrawRowsUniformlyFromTheSimplex) {
  const EpisodicMdp mdp = model("random:H=200,S=3,A=10,seed=1");
  double squares = 0;
  double rewards = 0;
  for (int triple = 0; triple < 6000; ++triple) {
    squares += std::pow(to_double(mdp.next(triple).front().probability), 2) / 6000;
    rewards += to_double(mdp.reward(triple)) / 6000;
  }
  EXPECT_NEAR(squares, 1.0 / 6, 0.013);  // five standard errors; normalised uniforms would give 0.143
  EXPECT_NEAR(rewards, 0.5, 0.019);
  EXPECT_NE(model("random:H=1,S=2,A=2,seed=1"), model("random:H=1,S=2,A=2,seed=2"));
}

TEST(Families, MoveAsDescribed) {
  EXPECT_EQ(solve(model("riverswim:S=2,H=2")).value, q("3/5") + q("2/5") / 200);
  EXPECT_EQ(solve(model("grid:N=2,H=4,slip=0")).value, 2);
  EXPECT_EQ(model("grid:N=2,H=1,slip=1/5").next(2), (Law<Rational>{{0, q("1/10")}, {1, q("4/5")}, {2, q("1/10")}}));
}

TEST(Families, RefuseBadParameters) {
  EXPECT_REFUSED(model("random:H=2,S=2"), "parameter A is missing");
  EXPECT_REFUSED(model("random:H=2,S=2,A=2,sead=1"), "\"seed\"");
  EXPECT_REFUSED(model("random:H=2,H=3"), "given twice");
  EXPECT_REFUSED(model("random:H"), "NAME=VALUE");
  EXPECT_REFUSED(model("random:H=100,S=1000,A=100"), "probabilities, past the limit");
  EXPECT_REFUSED(model("riverswim:H=10001"), "horizon 10001 is past the limit");
  EXPECT_REFUSED(model("grid:H=1,N=100000"), "table entries");
  EXPECT_REFUSED(model("grid:H=1,slip=2"), "slip = 2");
  EXPECT_REFUSED(model("forest:H=1,fire=-1"), "fire = -1");
  EXPECT_REFUSED(model("gap:H=1,S=1,A=1,gap=1"), "two actions");
  EXPECT_REFUSED(model("gap:H=1,S=1,A=2,gap=0"), "not in (0, 1]");
  EXPECT_REFUSED(model("gap:H=1,S=1,A=2,gap=2"), "not in (0, 1]");
  EXPECT_REFUSED(discounted_model("gap:S=1,A=2,gap=1", 0), "episodic only");
  EXPECT_REFUSED(model("missing.json"), "missing.json: no such file");
}

TEST(Solution, HasAboutTheSizeThatWasEstimated) {
  EpisodicMdp sure_first_step = model("random:H=40,S=3,A=2");
  std::fill_n(sure_first_step.transitions.begin(), 6, Law<Rational>{{0, 1}});
  for (const EpisodicMdp& mdp : {model("riverswim:S=5,H=300"), model("grid:N=3,H=200"), sure_first_step}) {
    double bits = 0;
    for (const Rational& value : solve(mdp).q) bits += static_cast<double>(bit_length(value));
    EXPECT_NEAR(solution_gigabytes(mdp) * 8e9 / bits, 1, 0.25);
  }
  EXPECT_EQ(solution_gigabytes(model("grid:H=200,slip=0")), 0);
}

}  // namespace
}  // namespace fedq::test
