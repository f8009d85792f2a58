#include "fedq/reference/fedq.hpp"

#include "support/common.hpp"

namespace fedq::test {
namespace {

using Hoeffding = reference::FedQHoeffding<Real>;
using Bernstein = reference::FedQBernstein<Real>;
using Report = Hoeffding::Report;

static_assert(!reference::Arithmetic<Rational>, "it has no square root");

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's own style
MATCHER_P(Is, text, "") {
  *result_listener << "which is " << to_text(arg);
  return certainly(equals(arg, q(text)));
}

/// A model for tests that hand the server their own reports.
EpisodicMdp any_of_shape(int horizon, int states, int actions) {
  return model(fmt::format("random:H={},S={},A={}", horizon, states, actions));
}

/// Action a leads to state a, and each triple has its own reward.
const std::string doors = R"({"horizon": 2, "initial": [0, 1],
    "rewards": [[["1/9", "2/9"], ["3/9", "4/9"]], [["5/9", "6/9"], ["7/9", "8/9"]]],
    "transitions": [[[1, 0], [0, 1]], [[1, 0], [0, 1]]]})";

TEST(Reference, StartsWithEveryValueAtHAndNothingAfterTheLastStep) {
  const reference::FedQBernstein<double> learner(any_of_shape(3, 4, 5), 2, 1, 1);
  EXPECT_EQ(learner.N, std::vector<Count>(60, 0));
  EXPECT_EQ(learner.Q, std::vector(60, 3.0));
  const std::vector row(4, 3.0);
  EXPECT_THAT(learner.V, ElementsAre(row, row, row, std::vector(4, 0.0)));
  EXPECT_EQ(learner.pi, std::vector(3, std::vector(4, 0)));
  EXPECT_EQ(learner.W1, std::vector(60, 0.0));
  EXPECT_EQ(learner.triple(2, 1, 3), 48);
}

TEST(Reference, HasThePapersRatesBonusAndThreshold) {
  Hoeffding learner(any_of_shape(3, 1, 1), 5, 7, 12);
  EXPECT_THAT(learner.eta(5), Is("1/2"));
  EXPECT_THAT(learner.eta_c(2, 3), Is("1/15"));  // 1/5 times 2/6
  EXPECT_THAT(learner.b(0, 4), Is("63"));        // 7 sqrt(27 * 12 / 4)
  EXPECT_EQ(learner.i0(), 120);
  for (const auto& [visits, threshold] : {std::pair{0, 1}, {119, 1}, {120, 2}, {6059, 100}}) {
    learner.N[0] = visits;
    EXPECT_EQ(learner.threshold(0), threshold);
  }
}

/// b_t = t keeps every number rational.
struct LinearBonus : Hoeffding {
  using Hoeffding::Hoeffding;
  Real b(int /*x*/, Count t) const override { return t; }
};

TEST(Reference, FeedsEachVisitOfCaseOneIntoTheNext) {
  LinearBonus learner(any_of_shape(1, 1, 1), 2, 0, 0);
  learner.N[0] = 7;  // i0 - 1
  learner.update(0, {{1, q("1/2"), 3}, {1, q("1/2"), 1}});
  // 7/9 + (2/9)(1/2 + 3 + 8) = 10/3, and then (4/5)(10/3) + (1/5)(1/2 + 1 + 9).
  EXPECT_THAT(learner.Q[0], Is("143/30"));
  EXPECT_EQ(learner.N[0], 9);
}

TEST(Reference, PoolsTheVisitsOfCaseTwo) {
  LinearBonus learner(any_of_shape(1, 1, 1), 2, 0, 0);
  learner.N[0] = 8;  // i0
  learner.Q[0] = 2;
  learner.update(0, {{2, q("1/2"), 5}, {1, q("1/2"), 1}});
  // eta^c = (8/10)(9/11)(10/12) = 6/11, v = 2, and beta = (9 * 9 + 10 * 10 + 11 * 11) / 66.
  EXPECT_THAT(learner.Q[0], Is("449/66"));  // 12/11 + (5/11)(5/2) + 302/66
  EXPECT_EQ(learner.N[0], 11);
}

TEST(Reference, CapsVButNotThePolicyAndTakesTheLowestActionOnATie) {
  Hoeffding learner(any_of_shape(2, 3, 3), 1, 0, 0);
  learner.Q = {1, 0, 0, 0, 1, 0, 0, 0, 1, 3, 4, 3, 0, 1, 1, 0, 0, 0};
  learner.learn({});
  EXPECT_THAT(learner.V[0], ElementsAre(Is("1"), Is("1"), Is("1")));
  EXPECT_THAT(learner.V[1], ElementsAre(Is("2"), Is("1"), Is("0")));
  EXPECT_THAT(learner.pi, ElementsAre(ElementsAre(0, 1, 2), ElementsAre(1, 1, 0)));
}

TEST(Reference, HearsOnlyTheAgentsThatVisitedATriple) {
  Hoeffding learner(any_of_shape(2, 3, 4), 3, 0, 0);
  std::vector agents(3, Hoeffding::Agent(24));
  agents[0][0] = agents[1][23] = {1, 1, 0};
  agents[2][23] = {1, 1, 2};
  learner.learn(agents);
  EXPECT_THAT(learner.Q[0], Is("1"));
  EXPECT_THAT(learner.Q[1], Is("2"));
  EXPECT_THAT(learner.Q[23], Is("5/2"));  // (1/4) 1 + (3/4) 3
  EXPECT_EQ(std::reduce(learner.N.begin(), learner.N.end()), 3);
}

TEST(Reference, HasEachAgentReportWhatItSawUntilOneReachesAThreshold) {
  Hoeffding learner(model(doors), 2, 0, 0);
  learner.pi = {{1, 0}, {0, 1}};  // state 1, action 0, state 0, action 0, state 0
  learner.V = {{5, 7}, {3, 11}, {4, 13}};
  learner.N[2] = 48;
  learner.N[4] = 36;  // thresholds of 4 and 3
  Random random(0);
  EXPECT_THAT(learner.collect(random), ElementsAre(1, 0, 0));
  const auto agents = learner.explore(random);
  ASSERT_EQ(agents.size(), 2);
  for (const auto& agent : agents) {
    ASSERT_EQ(agent.size(), 8);
    EXPECT_THAT(agent[2], ::testing::FieldsAre(3, Is("3/9"), Is("9"), Is("27")));
    EXPECT_THAT(agent[4], ::testing::FieldsAre(3, Is("5/9"), Is("12"), Is("48")));
    EXPECT_EQ(Hoeffding::sum(agent, &Report::n), 6);
  }
}

TEST(Reference, CreditsEachVisitWithTheValueOfTheVeryNextState) {
  Hoeffding learner(any_of_shape(2, 3, 1), 1, 0, 0);
  learner.V = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
  Hoeffding::Agent agent(6);
  learner.record(agent, {0, 1, 2});
  EXPECT_THAT(agent[0], ::testing::FieldsAre(1, ::testing::_, Is("5"), Is("25")));
  EXPECT_THAT(agent[4], ::testing::FieldsAre(1, ::testing::_, Is("9"), Is("81")));
}

TEST(Reference, AbortsAtAnyTriple) {
  const Hoeffding learner(any_of_shape(2, 3, 4), 1, 0, 0);
  EXPECT_FALSE(learner.aborts(Hoeffding::Agent(24)));
  for (int x = 0; x < 24; ++x) {
    Hoeffding::Agent agent(24);
    agent[x].n = 1;
    EXPECT_TRUE(learner.aborts(agent)) << x;
  }
}

TEST(Reference, DrawsTheStateWhoseShareOfTheUnitIntervalHoldsTheUniform) {
  Random ours(1);
  Random same(1);
  for (int i = 0; i < 100; ++i) {
    const double u = same.uniform();
    EXPECT_EQ(Hoeffding::draw({{1, q("1/4")}, {4, q("1/2")}, {6, q("1/4")}}, ours), u < 0.25 ? 1 : u < 0.75 ? 4 : 6);
  }
  const Rational next(same.uniform());
  EXPECT_EQ(Hoeffding::draw({{0, next}, {1, 1 - next}}, ours), 0);
}

TEST(Reference, CompletesTheRoundInWhichItReachesT0) {
  for (const auto& [wanted, played] : {std::pair{4, 4}, {5, 8}}) {
    Hoeffding learner(model(doors), 2, 0, 0);
    Random random(0);
    learner.run(wanted, random);
    EXPECT_EQ(std::reduce(learner.N.begin(), learner.N.end()), played);
  }
}

TEST(Reference, KeepsTheVarianceBeforeAndAfterTheRound) {
  Bernstein learner(any_of_shape(4, 1, 1), 2, 1, 1);
  learner.update(0, {{1, 0, 1, 1}, {1, 0, 3, 9}});
  learner.update(0, {{1, 0, 4, 16}});
  EXPECT_THAT(learner.W1[0], Is("26"));
  EXPECT_THAT(learner.W2[0], Is("8"));
  EXPECT_THAT(learner.W[0], Is("1"));          // of 1 and 3
  EXPECT_THAT(learner.W_next[0], Is("14/9"));  // of 1, 3 and 4
  EXPECT_EQ(learner.N[0], 3);
}

TEST(Reference, TakesTheLesserBranchOfBernsteinsBonus) {
  Bernstein learner(any_of_shape(4, 3, 12), 25, 5, 9);
  learner.N[0] = 36'000'000;
  learner.W[0] = q("9/4");
  learner.W_next[0] = 5;
  // The roots of H^7 S A and M S A H^6 add up to 768 + 1920 = 2688.
  EXPECT_THAT(learner.beta_B(0, 0), Is("0"));
  EXPECT_THAT(learner.beta_B(0, 4), Is("60"));                  // 5 sqrt(64 * 9 / 4)
  EXPECT_THAT(learner.beta_B(0, 36'000'000), Is("0.01586"));    // 5 (2.5 / 1000 + 2688 / 4e6)
  EXPECT_THAT(learner.beta_B(0, 144'000'000), Is("0.008340"));  // 5 (3 / 2000 + 2688 / 16e6)
}

/// beta^B_t = t^2 keeps every number rational.
struct SquareBonus : Bernstein {
  using Bernstein::Bernstein;
  Real beta_B(int /*x*/, Count t) const override { return t * t; }
};

TEST(Reference, AddsHalfOfBernsteinsBonusHoweverTheVisitsAreGrouped) {
  const SquareBonus learner(any_of_shape(2, 1, 1), 1, 0, 0);
  EXPECT_THAT(learner.b(0, 1), Is("1/2"));
  EXPECT_THAT(learner.b(0, 4), Is("23/2"));        // (16 - 9/2) / (2 * 1/2)
  EXPECT_THAT(learner.beta(0, 3, 4), Is("38/5"));  // (16 - (2/5)(1/2) 4) / 2
  EXPECT_THAT(learner.Hoeffding::beta(0, 3, 4), Is("38/5"));
}

template <reference::Arithmetic Number>
Number first_q() {
  reference::FedQBernstein<Number> learner(model("random:H=2,S=2,A=2,seed=1"), 2, Number(1), Number(1) / 64);
  Random random(0);
  learner.run(600, random);
  return learner.Q[0];
}

TEST(Reference, RunsAlikeInDoublesAndInEnclosures) {
  EXPECT_NEAR(first_q<double>(), to_double(first_q<Real>()), 1e-13);
}

}  // namespace
}  // namespace fedq::test
