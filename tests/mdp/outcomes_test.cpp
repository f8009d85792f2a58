#include "fedq/mdp/outcomes.hpp"

#include "fedq/episodic/fedq.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/mdp/evaluate.hpp"
#include "fedq/reference/fedq.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

LoadedMdp loaded_from(const std::string& keys, const ModelOptions& options = {}) {
  return parse_mdp('{' + keys + '}', "model", options);
}

/// The row of state 0, in a model of as many states as the row has entries.
Law<Rational> row_from(const std::string& row) {
  std::string rewards = "0";
  std::string rows = '[' + row + ']';
  for (auto more = std::ranges::count(row, ','); more > 0; --more) {
    rewards += ",0";
    rows += R"(,[{"0": 1}])";
  }
  return model(fmt::format(R"({{"horizon": 1, "rewards": [{}], "transitions": [{}]}})", rewards, rows)).next(0);
}

void expect_round_trip(const Mdp& mdp) { EXPECT_EQ(tables_of(any_model(to_json(mdp))), tables_of(mdp)); }

TEST(Outcomes, BuildAModelInAnyOrder) {
  const OutcomeList list{.outcomes = {{0, 1, 1, q("1/4"), 4},
                                      {1, 1, -1, 1, 3, true},
                                      {0, 0, 0, 1, 1},
                                      {0, 1, 0, q("1/2"), 0},
                                      {0, 1, 1, q("1/4"), 8, true}},
                         .horizon = 2};
  const EpisodicMdp mdp = episodic(build_mdp(list, {.initial = 0}).mdp);
  EXPECT_THAT(mdp.rewards, ElementsAre(1, 3, 3, 3, 0, 0));
  EXPECT_EQ(mdp.next(1), (Law<Rational>{{0, q("1/2")}, {1, q("1/4")}, {2, q("1/4")}}));
  EXPECT_EQ(mdp.legend.endings, (std::vector<Law<Rational>>{{}, {{1, q("1/4")}}, {}, {{-1, 1}}}));
  EXPECT_FALSE(mdp.shape.has(2));
  EXPECT_EQ(solve(mdp).value, q("21/4"));
  expect_round_trip(mdp);
}

TEST(Outcomes, RefuseWhatIsNoModel) {
  EXPECT_REFUSED(build_mdp({}), "at least one");
  EXPECT_REFUSED(build_mdp({{{0, 0, -1, 1}}}), "outside the model");
  EXPECT_REFUSED(build_mdp({{{0, 0, 1, 1}}}), "state 1 has no action");
  EXPECT_REFUSED(build_mdp({{{0, 0, 0, q("1/2")}}}), "the model: the probabilities of state 0, action 0 sum to 1/2");
  EXPECT_REFUSED(build_mdp({.outcomes = {{0, 0, 0, 1}}, .rewards = {1, 2}}), "there are 2 rewards");
  EXPECT_REFUSED(build_mdp({.outcomes = {{0, 0, 0, 1}}, .initial = Law<Rational>{{1, 1}}}), "names state 1");
  EXPECT_REFUSED(build_mdp({.outcomes = {{0, 0, 0, 1, 0, true}}, .steps = 2}), "cannot have terminated moves");
}

TEST(ModelForms, TakeRewardsByStateOrByNextState) {
  const std::string moves = R"("transitions": [[[0.25, 0.75]], [[0, 1]]])";
  const auto rewards = [&](const std::string& keys) { return tables_of(loaded_from(keys + ',' + moves).mdp).rewards; };
  EXPECT_THAT(rewards(R"("horizon": 2, "rewards": [4, 8])"), ElementsAre(4, 8));
  EXPECT_THAT(rewards(R"("horizon": 2, "next_rewards": [4, 8])"), ElementsAre(7, 8));
  EXPECT_THAT(rewards(R"("horizon": 2, "next_rewards": [[{"0": 4}], [[null, 2]]])"), ElementsAre(1, 2));
  EXPECT_THAT(rewards(R"("discount": 0.5, "rewards": [[[4, 0]], [[9, 2]]])"), ElementsAre(1, 2));
  EXPECT_THAT(rewards(R"("horizon": 2, "rewards": [[[1], [2]], [[3], [4]]])"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(loaded_from(R"("horizon": 2, "next_rewards": [4, 8],)" + moves).notes, ElementsAre(HasSubstr("mean")));
  EXPECT_REFUSED(rewards(R"("horizon": 3, "rewards": [[[4, 0]], [[9, 2]]])"), "go in \"next_rewards\"");
  EXPECT_REFUSED(rewards(R"("horizon": 3, "next_rewards": [[4], [2]])"), "laid out like");
  EXPECT_REFUSED(rewards(R"("rewards": [0, 0], "next_rewards": [0, 0])"), "not both");
}

TEST(ModelForms, SettleTheHorizonAndTheStart) {
  const std::string tables = R"("rewards": [0, 1], "transitions": [[[1, 0]], [[0, 1]]], "initial": 1)";
  EXPECT_EQ(solve(episodic(loaded_from(tables + R"(, "horizon": 7, "discount": 1.0)").mdp)).value, 7);
  EXPECT_EQ(solve(episodic(loaded_from(tables, {.horizon = 3, .discount = 1}).mdp)).value, 3);
  EXPECT_THAT(loaded_from(tables + R"(, "discount": 0.9)", {.horizon = 3}).notes,
              ElementsAre(HasSubstr("discount 9/10 was replaced")));
  EXPECT_REFUSED(loaded_from(tables + R"(, "discount": 1)"), "give `horizon`");
}

TEST(ModelForms, MendPrintedRowsAndDustOnly) {
  EXPECT_EQ(row_from("[0.33333, 0.33333, 0.33333]"), uniform_law(3));
  EXPECT_EQ(row_from("[0.166667, 0.166667, 0.166667, 0.166667, 0.166667, 0.166667]"), uniform_law(6));
  EXPECT_EQ(row_from("[0.7, 0.3, 5.551115123125783e-17]"), row_from("[0.7, 0.3, 0]"));
  EXPECT_EQ(row_from("[0.9, 0.1, -2.7755575615628914e-17]"), row_from("[0.9, 0.1, 0]"));
  EXPECT_EQ(row_from("[0.7, 0.3, 1e-20]").back().probability, q("1e-20"));
  EXPECT_EQ(row_from("[0.7, 0.3, 1e-16]").back().probability, q("1e-16"));
  EXPECT_REFUSED(row_from("[0.3, 0.3, 0.3]"), "sum to 9/10");
  EXPECT_REFUSED(row_from("[0.3333, 0.3333, 0.3333]"), "sum to 0.0001 less than 1");
  EXPECT_REFUSED(row_from("[0.333331, 0.333333, 0.333333]"), "sum to 3e-06 less than 1");
  EXPECT_REFUSED(row_from(R"(["0.5", "0.50000000000000004"])"), "sum to 4e-17 more than 1");
  EXPECT_REFUSED(row_from("[0, 0]"), "write null");
}

TEST(ModelForms, KeepNames) {
  const std::string table = R"({"P": {"go": [[1, "q\"", 1, false]]}, "q\"": {"stop": [[1, "gone", 0, true]]}})";
  const EpisodicMdp mdp = model(R"({"horizon": 2, "initial_state_distrib": {"P": 1}, "P": )" + table + '}');
  EXPECT_THAT(mdp.legend.states, ElementsAre("P", "q\"", "end"));
  EXPECT_THAT(mdp.legend.actions, ElementsAre("go", "stop"));
  EXPECT_EQ(model(table, {.horizon = 2, .initial = 0}), mdp);
  expect_round_trip(mdp);
  EXPECT_REFUSED(model(R"({"a": {"go": [[1, "b", 0, false]]}})"), "no state is called \"b\"");
  EXPECT_REFUSED(model(R"({"0": {"0": [[1, -1, 0, false]]}})"), "outside the range");
  EXPECT_REFUSED(loaded_from(R"("rewards": [0], "transitions": [[[1], [1]]], "actions": ["a", "a"])"), "two actions");
  EXPECT_REFUSED(loaded_from(R"("rewards": [0, 0], "transitions": [[[1, 0]], [[0, 1]]], "terminated": [[{"0": 1}]])"),
                 "are not its moves to the last state");
}

TEST(Floats, AreReadAsTheirDecimalsAreInAFile) {
  std::vector<double> all{0, -0.0, 1, 0.1, 1e22, -1e300, 5e-324, 1 - 0.7 - 0.3, 511 + 1.0 / 999'983, 1e4 / 3};
  for (int i = 1; i < 300; ++i) all.insert(all.end(), {i * i / 173.0, -1.0 / i, i * std::sqrt(2.0), std::exp(-i)});
  for (const double x : all) EXPECT_EQ(read_float(x), unrounded(parse_rational(fmt::format("{}", x)))) << x;
  EXPECT_EQ(read_float(1000.0 / 3), q("1000/3"));
  EXPECT_EQ(read_float(0.1F), q("1/10"));
  EXPECT_EQ(read_float(-0.12345678F), q("-0.12345678"));
  EXPECT_REFUSED(read_float(std::nan("")), "not a finite number");
}

TEST(ModelForms, AreRefusedWithAWayOn) {
  EXPECT_REFUSED(loaded_from(R"("gamma": 0.9, "P": [[[1]]], "R": [[0]])"),
                 R"(write "discount" for "gamma", "transitions" for "P", "rewards" for "R")");
  EXPECT_REFUSED(loaded_from(R"("rewards": [[0], [0]], "transitions": [[[1, 0], [0, 1]]])"),
                 R"(give "axes": "action,state,next")");
  EXPECT_REFUSED(loaded_from(R"("rewards": [[0, 0]], "transitions": [[[1, 0]], [[0, 1]]])"), "are [action][state]");
  EXPECT_REFUSED(parse_mdp("\x93NUMPY", "m"), "NumPy array");
  EXPECT_REFUSED(parse_mdp("PK\x03\x04", "m"), ".npz");
  EXPECT_REFUSED(parse_mdp("\x80\x04", "m"), "pickle");
  EXPECT_REFUSED(parse_mdp("s;a;t;p;r\n", "m"), "CSV");
}

TEST(Unavailable, HasOneMeaningInEverySpelling) {
  const std::string ragged = R"("rewards": [[5, 10], [-1]], "transitions": [[[0.5, 0.5], [0, 1]], [[0, 1]]])";
  const ModelOptions options{.discount = q("0.95"), .initial = 0};
  const DiscountedMdp mdp = discounted(loaded_from(ragged, options).mdp);
  EXPECT_EQ(solve(mdp).value, q("-60/7"));
  EXPECT_EQ(solve(mdp).min_gap, q("3/7"));
  expect_round_trip(mdp);
  for (
      const char* keys :
      {R"("rewards": [[5, 10], [-1, -Infinity]], "transitions": [[[0.5, 0.5], [0, 1]], [[0, 1], [0, 0]]])",
       R"("rewards": [[5, 10], [-1, 99]], "transitions": [[[0.5, 0.5], [0, 1]], [[0, 1], null]])",
       R"("axes": "action,state,next", "rewards": [[5, 10], [-1]], "transitions": [[[0.5, 0.5], [0, 1]], [[0, 1], null]])",
       R"("0": {"0": [[0.5, 0, 5, 0], [0.5, 1, 5, 0]], "1": [[1, 1, 10, 0]]}, "1": {"0": [[1, 1, -1, 0]]})"}) {
    EXPECT_EQ(tables_of(loaded_from(keys, options).mdp), tables_of(mdp)) << keys;
  }
}

TEST(Unavailable, MakesNoTieAndMayDependOnTheStep) {
  EpisodicMdp mdp = model(R"({"horizon": 2, "rewards": [[[null, 1, 0.25]], [[0.5, null, null]]],
                              "transitions": [[[1], [1], [1]]]})");
  const Solution solution = solve(mdp);
  EXPECT_THAT(solution.policy, ElementsAre(1, 0));
  EXPECT_EQ(solution.min_gap, q("3/4"));
  EXPECT_TRUE(optimal_support(mdp, solution).is_g_mdp());
  expect_round_trip(mdp);
  EXPECT_REFUSED(policy_values<Rational>(mdp, {0, 0}), "not available");
  mdp.rewards[1] = 0;
  EXPECT_REFUSED(solve(mdp), "restrict_actions");
}

// With c and iota given, Hoeffding's bonus does not depend on A, so the run must be that of the model without the
// action.
TEST(Unavailable, ChangesNothingElseInARun) {
  const EpisodicMdp small = model(R"({"horizon": 3, "rewards": [[0.25, 0.5], [1, 0]],
      "transitions": [[[0.5, 0.5], [0.9, 0.1]], [[0.25, 0.75], [0, 1]]]})");
  const EpisodicMdp padded = model(R"({"horizon": 3, "rewards": [[null, 0.25, 0.5], [1, null, 0]],
      "transitions": [[null, [0.5, 0.5], [0.9, 0.1]], [[0.25, 0.75], null, [0, 1]]]})");
  const Settings settings{.agents = 2, .episodes = 2000, .c = q("1/4"), .iota = 1};
  const Totals<double> expected = Simulation<double>(small, settings).play(Random(1));
  const Totals<double> found = Simulation<double>(padded, settings).play(Random(1));
  EXPECT_EQ(std::tie(found.regret, found.rounds, found.switches),
            std::tie(expected.regret, expected.rounds, expected.switches));

  const auto reference_values = [](const EpisodicMdp& mdp) {
    reference::FedQHoeffding<Real> learner(mdp, 2, 0, 1);
    Random random(1);
    learner.run(120, random);
    return to_double(learner.V[0][0]);
  };
  EXPECT_EQ(reference_values(padded), reference_values(small));

  AlgorithmEntry unaware = fedq_entry("unaware", {.bonus = Properties::Bonus::hoeffding});
  unaware.properties.skips_unavailable = false;
  EXPECT_REFUSED(Simulation<double>(padded, {.algorithm = unaware}), "unaware needs every action");
}

}  // namespace
}  // namespace fedq::test
