#include <boost/multiprecision/mpfr.hpp>

#include "fedq/episodic/fedq.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/episodic/trigger.hpp"
#include "fedq/number/interval.hpp"
#include "support/common.hpp"
#include "support/outsider.hpp"

namespace fedq::test {
namespace {

using Precise =
    boost::multiprecision::number<boost::multiprecision::mpfr_float_backend<70>, boost::multiprecision::et_off>;

Counts counts_of(const Episodes& episodes, const Shape& shape) {
  Counts counts;
  for (const auto& own : episodes) {
    Moves& moves = counts.emplace_back();
    for (const Episode& states : own) {
      for (int h = 0; h < shape.horizon; ++h)
        moves.push_back({shape.cell(h, states[h]), shape.cell(h + 1, states[h + 1]), 1});
    }
  }
  return counts;
}

bool is_within(const Interval& x, const Precise& value, const char* distance) {
  return abs(Precise(lower_end(x)) - value) < Precise(distance) &&
         abs(Precise(upper_end(x)) - value) < Precise(distance);
}

TEST(Server, AgreesRoundByRoundWithTheReference) {
  for (const Outsider& run :
       {Outsider{.rounds = 150},
        {.model = "random:H=3,S=2,A=2,seed=2", .agents = 2, .rounds = 250, .uneven = true},
        {.model = "random:H=1,S=2,A=3", .agents = 1, .rounds = 40},
        {.algorithm = "ucb-hoeffding", .agents = 1, .rounds = 700},
        {.algorithm = "fedq-bernstein", .agents = 2, .c = 4, .iota = 0.015625, .rounds = 150, .random_ties = true},
        {.algorithm = "ucb-bernstein", .agents = 1, .c = 4, .iota = 0.015625, .rounds = 300}}) {
    SCOPED_TRACE(run.algorithm + " on " + run.model);
    const EpisodicMdp mdp = model(run.model);
    const Algorithm algorithm = find_algorithm(run.algorithm).value();
    FedQ<Interval> ours(
        mdp, resolve(mdp.shape,
                     {.algorithm = algorithm, .agents = run.agents, .c = Rational(run.c), .iota = Rational(run.iota)}));
    reference::FedQHoeffding<Precise> hoeffding(mdp, run.agents, run.c, run.iota);
    reference::FedQBernstein<Precise> bernstein(mdp, run.agents, run.c, run.iota);
    auto& paper = algorithm->properties.is_bernstein() ? bernstein : hoeffding;
    bool reached_case_2 = false;
    bool reached_variance_branch = false;
    const Lines lines = run.trace();
    for (const Json& line : std::span(lines).subspan(1)) {
      const auto [policy, episodes] = samples_of(line, mdp.shape.horizon);
      ours.server.follow(policy);
      for (int cell = 0; cell < mdp.shape.cells(); ++cell) {
        ASSERT_EQ(ours.server.limits()[cell],
                  algorithm->properties.one_agent ? 1 : paper.threshold(mdp.shape.triple(cell, policy[cell])));
      }
      const std::vector<Count> before = paper.N;
      ours.learn(counts_of(episodes, mdp.shape));
      replay(paper, policy, episodes);
      for (int triple = 0; triple < mdp.shape.triples(); ++triple) {
        ASSERT_EQ(ours.server.entries()[triple].visits, paper.N[triple]);
        ASSERT_TRUE(is_within(ours.server.entries()[triple].q, paper.Q[triple], "1e-44"));
        const int cell = triple / mdp.shape.actions;
        ASSERT_TRUE(is_within(ours.server.values()[cell], paper.V[cell / paper.S][cell % paper.S], "1e-44"));
        if (paper.N[triple] == before[triple]) continue;
        reached_case_2 |= before[triple] >= paper.i0();
        reached_variance_branch |=
            algorithm->properties.is_bernstein() &&
            bernstein.beta_B(triple, paper.N[triple]) < 0.99 * hoeffding.b(triple, paper.N[triple]);
      }
    }
    EXPECT_TRUE(reached_case_2);
    EXPECT_EQ(reached_variance_branch, algorithm->properties.is_bernstein());
  }
}

/// Replays a run in intervals, and returns how far its Q went below and above them.
template <class Number>
std::pair<double, double> drift(const std::string& name, const Settings& settings) {
  const EpisodicMdp mdp = model(name);
  const Simulation<Number> simulation(mdp, settings);
  FedQ<Interval> enclosed(mdp, simulation.parameters());
  FedQ<Bracket> bracketed(mdp, simulation.parameters());
  std::pair<double, double> extremes;
  for (auto run = simulation.start(Random(0)); !run.is_over();) {
    const Counts& counts = run.play_round();
    enclosed.server.follow(run.policy());
    enclosed.learn(counts);
    bracketed.server.follow(run.policy());
    bracketed.learn(counts);
    for (int triple = 0; triple < mdp.shape.triples(); ++triple) {
      const Interval& exact = enclosed.server.entries()[triple].q;
      const Bracket rough = bracketed.server.entries()[triple].q;
      EXPECT_TRUE(Rational(rough.low) <= upper_end(exact) && lower_end(exact) <= Rational(rough.high) &&
                  rough.high - rough.low < 1e-10);
      EXPECT_LT(upper_end(exact) - lower_end(exact), q("1e-44"));
      const double difference = to_double(Rational(run.learner().q(triple)) - lower_end(exact));
      extremes = {std::max(extremes.first, -difference), std::max(extremes.second, difference)};
    }
  }
  return extremes;
}

TEST(Numbers, DoublesAndRationalsStayNearTheIntervals) {
  for (const std::string_view algorithm : {Algorithm::fedq_hoeffding, Algorithm::fedq_bernstein}) {
    const auto [below, above] =
        drift<double>("random:H=3,S=2,A=2,seed=1", {.algorithm = algorithm, .agents = 3, .episodes = limits::episodes});
    EXPECT_LT(std::max(below, above), 1e-13);
    const auto exact =
        drift<Rational>("random:H=2,S=2,A=2,seed=1",
                        {.algorithm = algorithm, .agents = 2, .episodes = 5000, .c = q("1/4"), .iota = q("1/4")});
    EXPECT_LT(exact.first, 1e-44);  // rounding the bonus up never costs optimism
    EXPECT_GT(exact.second, 0);
    EXPECT_LT(exact.second, 3 * 0x1p-64);
  }
}

TEST(Bonus, HoeffdingsSeriesEnclosesTheRecursion) {
  for (const int horizon : {1, 2, 5, 40, 3000}) {
    const Parameters parameters{.shape = {horizon, 1, 1}, .c = 1, .iota = fraction(1, pow(Integer(horizon), 3))};
    const auto enclosed = make_bonus<Interval>(parameters);
    const auto rough = make_bonus<double>(parameters);
    Precise sum = 0;
    for (Count t = 1; t <= 6000; ++t) {
      sum += (1 / sqrt(Precise(t)) - sum) * (horizon + 1) / (horizon + t);
      if (t > 520 && t % 500 != 0) continue;
      const Interval bonus = enclosed({0, 0, t, {}, {}});
      ASSERT_TRUE(Precise(lower_end(bonus)) <= sum && sum <= Precise(upper_end(bonus)) &&
                  is_within(bonus, sum, "1e-45"))
          << horizon << ' ' << t;
      ASSERT_NEAR(rough({0, 0, t, 0, 0}) / sum.convert_to<double>(), 1, 1e-14) << horizon << ' ' << t;
    }
    EXPECT_NEAR(rough({0, 0, limits::steps, 0, 0}) * 2e9, (2.0 * horizon + 2) / (2 * horizon + 1), 1e-14);
  }
}

TEST(Server, FeedsEachVisitOfCaseOneIntoTheNext) {
  const EpisodicMdp mdp = model(R"({"horizon": 1, "rewards": [[0]], "transitions": [[[1]]]})");
  FedQ<double> learner(mdp, resolve(mdp.shape, {.agents = 2, .c = 2, .iota = 1}));
  learner.learn({{{0, 1, 1}}, {{0, 1, 1}}});
  EXPECT_DOUBLE_EQ(learner.server.entries()[0].q, 2.0 / 3 + 2.0 / 3 * std::sqrt(2));
  EXPECT_EQ(learner.server.values()[0], 1);
  learner.server.close_round();  // with no report, it changes nothing
  EXPECT_EQ(learner.server.entries()[0].visits, 2);
}

TEST(Trigger, IsComputedInIntegers) {
  const Parameters parameters{.shape = {5, 1, 1}, .agents = 10};
  EXPECT_EQ(threshold(parameters, 0, 0), 1);
  EXPECT_EQ(threshold(parameters, 0, 599), 1);
  EXPECT_EQ(threshold(parameters, 0, 600), 2);
  EXPECT_EQ(threshold(parameters, 0, 3'000'000'000'000'000'299), 10'000'000'000'000'000);
}

TEST(Trigger, OfAVariantMayNotOverflowTheSteps) {
  const auto given = [](int agents, Count limit) {
    const auto trigger = [limit](const Situation&) { return limit; };
    return Server<double>({.shape = {5, 2, 1}, .agents = agents, .variant = {.trigger = trigger}}).limits()[0];
  };
  for (const auto& [agents, most] : {std::pair{1, limits::episodes}, {1000, limits::steps / 10'000}}) {
    EXPECT_EQ(given(agents, 1), 1);
    EXPECT_EQ(given(agents, most), most);
    EXPECT_REFUSED(given(agents, most + 1), "outside the range 1 to " + std::to_string(most));
  }
}

TEST(Server, SaysHowManyStepsHoldItsChangesOfPolicy) {
  const EpisodicMdp mdp = model(lottery);
  for (const auto& [cell, steps] : {std::pair{0, 1}, {1, 1}, {2, 2}, {3, 2}}) {
    FedQ<double> learner(mdp, resolve(mdp.shape, {.c = 0}));
    learner.server.overwrite_v(2, 0);
    learner.learn({{{cell, cell < 2 ? 2 : 4, 1}}});
    EXPECT_EQ(learner.server.choose_greedy(), steps);
    EXPECT_EQ(learner.server.choose_greedy(), 0);
  }
}

TEST(Simulation, CountsTheTwoArmsOfTheErrata) {
  const EpisodicMdp arms = model(R"({"horizon": 1, "rewards": [["1/2", "1/4"]], "transitions": [[[1], [1]]]})");
  const auto play = [&](const Algorithm& algorithm, Count episodes) {
    return Simulation<double>(arms, {.algorithm = algorithm, .episodes = episodes, .c = 2, .iota = 1}).play(Random(0));
  };
  // The worse arm is played until its bonus, about 8 / (3 sqrt t), is below 1/4 plus the better arm's.
  EXPECT_EQ(play(Algorithm::ucb_hoeffding, 1'000'000).regret, 111.0 / 4);
  EXPECT_EQ(play(Algorithm::ucb_hoeffding, 1000).rounds, 1000);
  EXPECT_EQ(play(Algorithm::fedq_hoeffding, limits::episodes).regret, 141.0 / 4);
}

TEST(Simulation, CountsSwitchesScalarsAndTies) {
  // Without a bonus, action 0 drops to 1/2, action 1 is tried and ties with it, and the lower action is played again.
  const EpisodicMdp tied = model(R"({"horizon": 1, "rewards": [["1/2", "1/2"]], "transitions": [[[1], [1]]]})");
  const Totals<Rational> totals = Simulation<Rational>(tied, {.agents = 3, .episodes = 4, .c = 0}).play(Random(0));
  EXPECT_EQ(std::tuple(totals.episodes, totals.rounds, totals.switches, totals.scalars),
            std::tuple(12, 4, 2, 4 * 3 * 6));
  EXPECT_EQ(Simulation<double>(tied, {.algorithm = Algorithm::fedq_bernstein}).play(Random(0), 2).scalars, 14);
}

TEST(Simulation, AddsRoundsAtTheLimitingSlope) {
  const Simulation<double> simulation(model("random:H=5,S=3,A=2,seed=1"), {.agents = 10, .episodes = limits::episodes});
  const Totals<double> late = simulation.play(Random(0));
  const Totals<double> early = simulation.play(Random(0), late.rounds - 200);
  const double span = std::log(static_cast<double>(late.episodes) / static_cast<double>(early.episodes));
  EXPECT_NEAR(static_cast<double>(late.rounds - early.rounds) / span, 30.5, 1.5);
}

TEST(Settings, DefaultToTheProvedTuning) {
  const Parameters p = resolve({2, 2, 2}, {.agents = 10, .episodes = 10'000'000});
  EXPECT_EQ(p.c, q("0.6667"));
  EXPECT_EQ(p.t1(), q("700000240/3"));
  EXPECT_EQ(p.iota, q("26.6458"));
  EXPECT_EQ(p.i0(), 120);
  EXPECT_EQ(resolve({4, 1, 1}, {.algorithm = Algorithm::fedq_bernstein}).c, q("2.6667"));
}

TEST(Settings, AreRefusedPastTheLimits) {
  const Shape shape{100, 100, 1};
  EXPECT_REFUSED(resolve(shape, {.agents = 0}), "agents");
  EXPECT_REFUSED(resolve(shape, {.agents = limits::agents + 1}), "agents");
  EXPECT_REFUSED(resolve(shape, {.agents = limits::agents}), "M H S");
  EXPECT_REFUSED(resolve(shape, {.algorithm = Algorithm::ucb_hoeffding, .agents = 2}), "one agent");
  EXPECT_REFUSED(resolve(shape, {.episodes = 0}), "episodes");
  EXPECT_REFUSED(resolve(shape, {.episodes = limits::episodes + 1}), "episodes");
  EXPECT_REFUSED(resolve(shape, {.agents = 100, .episodes = limits::episodes}), "at most 400000000000000 episodes");
  EXPECT_REFUSED(resolve(shape, {.delta = 0}), "delta");
  EXPECT_REFUSED(resolve(shape, {.delta = 1}), "delta");
  EXPECT_REFUSED(resolve(shape, {.c = -1}), "c = -1");
  EXPECT_REFUSED(resolve(shape, {.iota = q("1e10")}), "iota");
}

TEST(Variant, InThePapersOwnWordsIsThePapersLearner) {
  const auto per_visit = [](const BonusInput& in) {
    return in.c * sqrt(pow(Real(in.shape.horizon), 3) * in.iota / in.visits);
  };
  const auto trigger = [](const Situation& at) {
    return std::max<Count>(1, at.visits / (at.agents * at.shape.horizon * (at.shape.horizon + 1)));
  };
  const EpisodicMdp mdp = model("random:H=2,S=2,A=2,seed=1");
  const Settings paper{.agents = 2, .episodes = 800, .c = q("1/4"), .iota = 1};
  Settings own = paper;
  own.variant = {.bonus_per_visit = per_visit, .trigger = trigger};
  EXPECT_EQ(Simulation<double>(mdp, own).play(Random(0)).regret, Simulation<double>(mdp, paper).play(Random(0)).regret);
  EXPECT_EQ(Simulation<Rational>(mdp, own).play(Random(0)).regret,
            Simulation<Rational>(mdp, paper).play(Random(0)).regret);
  own.variant.cumulative_bonus = per_visit;
  EXPECT_REFUSED(resolve(mdp.shape, own), "one bonus");
  for (const Count limit : {Count{0}, limits::steps}) {
    own.variant = {.trigger = [limit](const Situation&) { return limit; }};
    EXPECT_REFUSED(Simulation<double>(mdp, own), "the trigger gave the limit");
  }
}

TEST(Bonus, InRationalsIsTheNextMultipleOfTwoToTheMinus64) {
  const auto bonus = make_bonus<Rational>({.shape = {1, 1, 1}, .c = 1, .iota = 2});
  EXPECT_EQ(bonus({0, 0, 1, 0, 0}), q("26087635650665564425/18446744073709551616"));  // sqrt(2^129), rounded up
  const auto tiny = make_bonus<Rational>({.shape = {1, 1, 1}, .c = q("1e-30"), .iota = 1});
  EXPECT_EQ(tiny({0, 0, 1, 0, 0}), q("1/18446744073709551616"));
}

TEST(Variant, InDoublesIsHandedItsInputsWithNoMargin) {
  const auto check = [](const BonusInput& in) {
    for (const auto& [given, value] : {std::pair{in.variance, 0.25}, {in.c, 2}, {in.iota, 3}}) {
      EXPECT_NEAR(given.bracket().low, value, 1e-15);
      EXPECT_NEAR(given.bracket().high, value, 1e-15);
    }
    return log(in.variance * in.c * in.iota);
  };
  const auto bonus =
      make_bonus<double>({.shape = {1, 1, 1}, .c = 2, .iota = 3, .variant = {.cumulative_bonus = check}});
  EXPECT_NEAR(bonus({0, 0, 1, 0, 0.25}), std::log(1.5), 1e-14);
}

TEST(Variant, SeesTheStepAndTheVariance) {
  const EpisodicMdp mdp = model(lottery);
  const auto bonus = [](const BonusInput& in) { return 10 * in.step + in.variance; };
  const auto trigger = [](const Situation& at) { return 1 + 100 * at.step + at.visits; };
  FedQ<Rational> learner(mdp, resolve(mdp.shape, {.variant = {.cumulative_bonus = bonus, .trigger = trigger}}));
  learner.server.overwrite_v(2, 0);
  learner.learn({{{0, 2, 1}, {2, 4, 1}, {0, 3, 1}, {3, 4, 1}}});  // next values 0 and 2
  EXPECT_EQ(learner.server.entries()[0].bonus, 1);
  EXPECT_EQ(learner.server.entries()[4].bonus, 10);
  EXPECT_THAT(learner.server.limits(), ElementsAre(3, 1, 102, 102));
}

}  // namespace
}  // namespace fedq::test
