#include "fedq/core/parallel.hpp"
#include "fedq/episodic/exhaustive.hpp"
#include "fedq/episodic/fedq.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/sampling/exhaustive.hpp"
#include "support/common.hpp"
#include "support/statistics.hpp"

namespace fedq::test {
namespace {

const std::string thirds = R"({"horizon": 3, "initial": [1, 0, 0, 0], "rewards": [[0], [1], [0], [1]],
    "transitions": [[["1/3", "1/3", "1/3", 0]], [[0, 1, 0, 0]], [["1/3", "1/3", "1/3", 0]], [[0, 0, 0, 1]]]})";
const std::string rare_state = R"({"horizon": 2, "initial": [1, 0], "rewards": [[0], [1]],
    "transitions": [[["0.999999999", "1e-9"]], [[0, 1]]]})";

std::vector<Count> visits_of(const Moves& moves, const Shape& shape) {
  std::vector<Count> visits(shape.cells());
  for (const Move& move : moves) visits[move.from] += move.count;
  return visits;
}

/// Every agent played equally many whole episodes of possible moves, and the round ended at a limit.
void expect_legal(const EpisodicMdp& mdp, const Policy& policy, std::span<const Count> table, const Counts& counts) {
  const Shape shape = mdp.shape;
  bool reached = false;
  for (int agent = 0; agent < std::ssize(counts); ++agent) {
    const Moves& moves = counts[agent];
    const auto limits = table.subspan(std::ssize(table) == shape.cells() ? 0 : agent * shape.cells());
    ASSERT_EQ(episodes_of(moves, shape), episodes_of(counts.front(), shape));
    const std::vector<Count> visits = visits_of(moves, shape);
    std::vector<Count> arrivals(shape.cells() + 1);
    for (const auto& [from, to, count] : moves) {
      arrivals[to] += count;
      ASSERT_TRUE(to == shape.cells() || std::ranges::count(mdp.next(shape.triple(from, policy[from])),
                                                            to % shape.states, &Outcome<Rational>::state) == 1);
    }
    for (int cell = 0; cell < shape.cells(); ++cell) {
      ASSERT_LE(visits[cell], limits[cell]);
      ASSERT_TRUE(cell < shape.states || visits[cell] == arrivals[cell]);
      reached |= visits[cell] == limits[cell];
    }
  }
  ASSERT_TRUE(reached);
}

TEST(Samplers, GiveTheExactLawOfARound) {
  const EpisodicMdp mdp =
      model(R"({"horizon": 2, "initial": [1, 0], "rewards": [[0], [0]], "transitions": [[["5/6", "1/6"]], [[0, 1]]]})");
  const Kernel kernel(mdp);
  const Policy policy(4);
  for (const auto& [agents, limits] : {std::pair{1, std::vector<Count>{200, 1, 150, 30}},
                                       {2, {60, 1, 60, 7}},
                                       {3, {30, 1, 30, 3}},
                                       {2, {60, 1, 60, 9, 45, 1, 35, 4}},
                                       {3, {9, 1, 9, 9, 30, 1, 30, 1, 30, 1, 6, 3}}}) {
    Histogram<Counts> law;
    for (const auto& [counts, probability] : round_law(mdp, policy, limits, agents))
      law[counts] = to_double(probability);
    for (const auto& sampler : {step_sampler(kernel, agents, Random(1)), leap_sampler(kernel, agents, Random(2))}) {
      Histogram<Counts> seen;
      for (int i = 0; i < 60'000; ++i) {
        Counts counts = sampler->play(policy, limits);
        std::ranges::for_each(counts, sort_and_merge);
        ++seen[counts];
      }
      EXPECT_GT(fit(seen, law), false_alarm) << agents;
    }
  }
}

TEST(Leap, GivesEachAgentTheExactLawOfItsMovesAndTheLength) {
  // An episode is a start s and a next state t, or kind 2 s + t, so an agent's counts of the kinds are multinomial.
  using Kinds = std::array<int, 4>;
  const Kernel kernel(model(R"({"horizon": 2, "initial": ["2/5", "3/5"], "rewards": [[0], [0]],
      "transitions": [[["1/4", "3/4"]], [["2/3", "1/3"]]]})"));
  constexpr std::array chance{0.1, 0.3, 0.4, 0.2};
  const std::vector<Count> limits{25, 36, 30, 31};  // any of which can end the round
  constexpr int agents = 5;
  const auto is_open = [&](const Kinds& n) {
    return n[0] + n[1] < limits[0] && n[2] + n[3] < limits[1] && n[0] + n[2] < limits[2] && n[1] + n[3] < limits[3];
  };
  // By episodes played, the chance of a lone agent's counts while its round is open, and as it ends.
  std::vector<std::map<Kinds, double>> open{{{Kinds{}, 1.0}}};
  std::vector<std::map<Kinds, double>> ended(1);
  std::vector<double> survival{1};
  while (!open.back().empty()) {
    std::map<Kinds, double> next;
    ended.emplace_back();
    survival.push_back(0);
    for (const auto& [before, probability] : open.back()) {
      for (int kind = 0; kind < 4; ++kind) {
        Kinds after = before;
        ++after.at(kind);
        (is_open(after) ? next : ended.back())[after] += probability * chance.at(kind);
        survival.back() += is_open(after) ? probability * chance.at(kind) : 0;
      }
    }
    open.push_back(std::move(next));
  }
  std::array<Histogram<std::pair<Count, Count>>, 4> law;  // by kind, of the length and that kind's count
  for (Count length = 1; length < std::ssize(open); ++length) {
    const double others_came = std::pow(survival[length - 1], agents - 1);
    const double another_ends = others_came - std::pow(survival[length], agents - 1);
    for (int kind = 0; kind < 4; ++kind) {
      for (const auto& [n, probability] : ended[length])
        law.at(kind)[{length, n.at(kind)}] += probability * others_came;
      for (const auto& [n, probability] : open[length])
        law.at(kind)[{length, n.at(kind)}] += probability * another_ends;
    }
  }

  const auto sampler = leap_sampler(kernel, agents, Random(8));
  std::map<std::pair<int, int>, Histogram<std::pair<Count, Count>>> seen;  // by agent and kind
  for (int i = 0; i < 60'000; ++i) {
    const Counts& counts = sampler->play(Policy(4), limits);
    for (const int agent : {0, 2, 4}) {
      std::array<Count, 4> n{};
      for (const auto& [from, to, count] : counts[agent]) {
        if (from < 2) n.at(2 * from + to - 2) += count;
      }
      for (int kind = 0; kind < 4; ++kind) ++seen[{agent, kind}][{n[0] + n[1] + n[2] + n[3], n.at(kind)}];
    }
  }
  for (const auto& [of, histogram] : seen)
    EXPECT_GT(fit(histogram, law.at(of.second)), false_alarm) << of.first << ' ' << of.second;
}

TEST(Samplers, HonourLimitsThatDifferByAgent) {
  const EpisodicMdp mdp = model("random:H=2,S=2,A=1,seed=1");
  const Kernel kernel(mdp);
  const Policy policy(4);
  for (const int strict : {0, 1, 2}) {
    for (const Count limit : {1, 4, 500}) {
      std::vector<Count> limits(12, 3 * limit + 100);
      std::ranges::fill(std::span(limits).subspan(4 * strict + 2, 2), limit);  // at its last step
      const auto expect_ended_by_strict = [&](const Counts& counts) {
        expect_legal(mdp, policy, limits, counts);
        const std::vector<Count> visits = visits_of(counts[strict], mdp.shape);
        EXPECT_EQ(std::max(visits[2], visits[3]), limit);
      };
      for (const auto& sampler : {step_sampler(kernel, 3, Random(1)), leap_sampler(kernel, 3, Random(2))}) {
        for (int i = 0; i < 100; ++i) expect_ended_by_strict(sampler->play(policy, limits));
        EXPECT_REFUSED(sampler->play(policy, std::span(limits).first(8)), "a limit for each");
      }
      if (limit > 1) continue;
      for (const auto& [counts, probability] : round_law(mdp, policy, limits, 3)) expect_ended_by_strict(counts);
    }
  }
}

TEST(Samplers, AgreeOnRoundLengthsAndCounts) {
  for (const auto& [name, agents] : {std::pair<std::string, int>{"random:H=3,S=3,A=1,seed=1", 4},
                                     {thirds, 1},
                                     {rare_state, 2},
                                     {"grid:H=3,N=2,slip=0", 2}}) {
    const EpisodicMdp mdp = model(name);
    const Kernel kernel(mdp);
    const Policy policy(mdp.shape.cells());
    std::vector<Count> limits(policy.size());
    for (std::size_t cell = 0; cell < limits.size(); ++cell)
      limits[cell] = cell == 0 ? 400 : 90 + 7 * static_cast<Count>(cell % 3);
    std::vector<std::vector<std::vector<double>>> samples;  // [sampler][statistic][round]
    for (const auto& sampler : {step_sampler(kernel, agents, Random(3)), leap_sampler(kernel, agents, Random(4))}) {
      auto& statistics = samples.emplace_back(2 * limits.size() + 1);
      for (int i = 0; i < 8000; ++i) {
        const Counts& counts = sampler->play(policy, limits);
        ASSERT_NO_FATAL_FAILURE(expect_legal(mdp, policy, limits, counts));
        auto statistic = statistics.begin();
        (statistic++)->push_back(static_cast<double>(episodes_of(counts.front(), mdp.shape)));
        for (const Moves* moves : {&counts.front(), &counts.back()}) {
          for (const Count visits : visits_of(*moves, mdp.shape)) (statistic++)->push_back(static_cast<double>(visits));
        }
      }
    }
    for (std::size_t i = 0; i < samples[0].size(); ++i)
      EXPECT_GT(agreement(samples[0][i], samples[1][i]), false_alarm) << name << ' ' << i;
  }
}

TEST(Samplers, AgreeOnRoundsAndRegretOfWholePaths) {
  for (const auto& [name, agents] : {std::pair<std::string, int>{"random:H=2,S=2,A=2,seed=1", 3},
                                     {"riverswim:H=2,S=2", 1},
                                     {rare_state, 2},
                                     {"grid:H=3,N=2,slip=0", 1}}) {
    std::array<std::vector<double>, 2> rounds;
    std::array<std::vector<double>, 2> regret;
    for (const int leap : {0, 1}) {
      const Simulation<double> simulation(model(name), {.agents = agents, .episodes = 4000, .c = 1, .iota = 1},
                                          leap == 1 ? Sampling::leap : Sampling::step);
      for (int path = 0; path < 1500; ++path) {
        const Totals<double> totals = simulation.play(Random(leap, path));
        rounds.at(leap).push_back(static_cast<double>(totals.rounds));
        regret.at(leap).push_back(totals.regret);
      }
    }
    EXPECT_GT(agreement(rounds[0], rounds[1]), false_alarm) << name;
    EXPECT_GT(agreement(regret[0], regret[1]), false_alarm) << name;
  }
}

TEST(Leap, WaitsTheRightTimeForAStateOfProbabilityOneInABillion) {
  const EpisodicMdp mdp = model(rare_state);
  const Kernel kernel(mdp);
  const auto sampler = leap_sampler(kernel, 4, Random(5));
  const std::vector<Count> limits{limits::episodes, 1, limits::episodes, 1};
  Histogram<int> seen;
  Histogram<int> law;
  for (int i = 0; i < 5000; ++i) {
    const Counts& counts = sampler->play(Policy(4), limits);
    ASSERT_NO_FATAL_FAILURE(expect_legal(mdp, Policy(4), limits, counts));
    ++seen[static_cast<int>(
        20 * std::exp(-4e-9 * static_cast<double>(episodes_of(counts.front(), mdp.shape))))];  // uniform on 0 to 19
    law[i % 20] = 0.05;
  }
  EXPECT_GT(fit(seen, law), false_alarm);
}

TEST(Leap, MakesOnlyLegalRoundsUpToTheLimitOnEpisodes) {
  for (const std::string& name : {thirds, rare_state, std::string("riverswim:H=3,S=4")}) {
    const EpisodicMdp mdp = model(name);
    const Simulation<double> simulation(mdp, {.agents = 3, .episodes = limits::episodes});
    for (int path = 0; path < 20; ++path) {
      auto run = simulation.start(Random(6, path));
      while (!run.is_over()) {
        ASSERT_NO_FATAL_FAILURE(run.play_round(
            [&](const Broadcast& told, const Counts& counts) { expect_legal(mdp, told.policy, told.limits, counts); }));
      }
    }
  }
}

TEST(Leap, KeepsARoundOfManyLeapsShort) {
  const EpisodicMdp mdp = model(thirds);
  const Kernel kernel(mdp);
  const Policy policy(12);
  const std::vector<Count> limits(12, limits::steps / 2);  // over 400 leaps
  const auto sampler = leap_sampler(kernel, 2, Random(9));
  const Counts& counts = sampler->play(policy, limits);
  expect_legal(mdp, policy, limits, counts);
  EXPECT_LT(counts.front().size(), 1000U);
}

TEST(Leap, ReachesAStateWhoseProbabilityUnderflows) {
  const EpisodicMdp mdp = model(fmt::format(R"({{"horizon": 3, "initial": [1, 0], "rewards": [[0], [1]],
      "transitions": [[["1e-400", "0.{}"]], [[1, 0]]]}})",
                                            std::string(400, '9')));
  const Kernel kernel(mdp);
  const std::vector<Count> limits(6, 1000);
  expect_legal(mdp, Policy(6), limits, leap_sampler(kernel, 2, Random(10))->play(Policy(6), limits));
}

TEST(Pooling, LearnsInDoublesWhatAgentsOneByOneDoInFractions) {
  for (const Algorithm algorithm : {Algorithm::fedq_hoeffding, Algorithm::fedq_bernstein}) {
    const EpisodicMdp mdp = model("random:H=2,S=3,A=2,seed=4");
    const Simulation<double> simulation(
        mdp, {.algorithm = algorithm, .agents = 3, .episodes = 3000, .c = 1, .iota = q("0.01")});
    FedQ<Rational> exact(mdp, simulation.parameters());
    for (auto run = simulation.start(Random(12)); !run.is_over();) {
      const Counts& counts = run.play_round();
      exact.follow(run.policy());
      exact.learn(counts);
      for (int triple = 0; triple < mdp.shape.triples(); ++triple)
        ASSERT_NEAR(run.learner().q(triple), to_double(exact.q(triple)), 1e-12);
    }
  }
}

TEST(Exhaustive, GivesTheLawWorkedOnPaper) {
  // Without a bonus, Q(0) after two episodes is 2/4 + (3/4) V(s'), where V = 0 only after a visit to state 0.
  const ExactLaw law = exact_law(model(R"({"horizon": 2, "initial": [1, 0], "rewards": [[[0], [0]], [[0], [1]]],
      "transitions": [[[0.5, 0.5]], [[0.5, 0.5]]]})"),
                                 {.episodes = 3, .c = 0});
  EXPECT_EQ(law.optimism_fails, q("1/8"));  // Q = 1/2 = Q* after two losses, and 1/5 after three
  EXPECT_EQ(law.mean_regret, 0);
  EXPECT_EQ(law.rounds, (std::map<Count, Rational>{{3, 1}}));
  EXPECT_EQ(exact_law(model("gap:H=1,S=1,A=2,gap=1/4,seed=0"), {.agents = 2, .episodes = 2, .c = 0}).mean_regret,
            q("1/2"));
}

TEST(Exhaustive, IsTheLawOfBothOtherSamplers) {
  for (const auto& [name, settings] :
       {std::pair{"random:H=1,S=2,A=2,seed=1", Settings{.episodes = 30, .c = q("0.1"), .iota = 1}},
        {"random:H=1,S=2,A=2,seed=1", {.agents = 2, .episodes = 14, .c = q("0.1"), .iota = 1}},
        {"random:H=2,S=2,A=2,seed=3", {.algorithm = Algorithm::fedq_bernstein, .episodes = 9, .c = 0}}}) {
    const ExactLaw exact = exact_law(model(name), settings);
    Histogram<Count> law;
    Rational total;
    for (const auto& [rounds, probability] : exact.rounds) {
      law[rounds] = to_double(probability);
      total += probability;
    }
    EXPECT_EQ(total, 1);
    for (const Sampling sampling : {Sampling::step, Sampling::leap}) {
      const Simulation<double> simulation(model(name), settings, sampling);
      Histogram<Count> seen;
      double sum = 0;
      double squares = 0;
      for (int path = 0; path < 30'000; ++path) {
        const Totals<double> totals = simulation.play(Random(7, path));
        ++seen[totals.rounds];
        sum += totals.regret - to_double(exact.mean_regret);
        squares += std::pow(totals.regret - to_double(exact.mean_regret), 2);
      }
      EXPECT_GT(fit(seen, law), false_alarm) << name;
      EXPECT_NEAR(sum, 0, 5 * std::sqrt(squares)) << name;
    }
  }
}

TEST(Exhaustive, RefusesACaseThatIsNotTiny) {
  EXPECT_REFUSED(exact_law(model("random:H=2,S=2,A=2"), {.episodes = 100'000}), "too many sample paths");
  EXPECT_REFUSED(exact_law(model("random:H=9,S=9,A=2"), {.episodes = 1}), "too many sample paths");
  EXPECT_REFUSED(exact_law(model("random:H=2,S=2,A=2"), {.agents = 30, .episodes = 1}), "too many sample paths");
}

TEST(Parallel, RethrowsTheFirstFailureWhateverTheThreads) {
  for (const int jobs : {1, 4}) {
    const auto work = [](Count i) {
      if (i % 7 == 3) refuse("number {}.", i);
    };
    EXPECT_REFUSED(with_jobs(jobs, [&] { in_parallel(100, work); }), "number 3.");
  }
}

}  // namespace
}  // namespace fedq::test
