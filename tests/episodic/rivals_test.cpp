#include "fedq/episodic/rivals.hpp"

#include "fedq/episodic/exhaustive.hpp"
#include "fedq/episodic/simulation.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

const std::string two_arms = R"({"horizon": 1, "rewards": [["1/2", "1/4"]], "transitions": [[[1], [1]]]})";
/// Cells 0 and 1 are the first step, 2 and 3 the second, and 4 is the end.
const std::string paying_coin =
    R"({"horizon": 2, "rewards": [[0], [1]], "transitions": [[["1/2", "1/2"]], [["1/2", "1/2"]]]})";

std::unique_ptr<Learner<double>> untrained(const std::string& source, const Settings& settings) {
  const EpisodicMdp mdp = model(source);
  return learner_maker<double>(mdp, resolve(mdp.shape, settings))();
}

std::vector<Count> next_limits(Learner<double>& learner) {
  const std::span<const Count> limits = learner.broadcast().limits;
  return {limits.begin(), limits.end()};
}

Settings under_attack(const std::string& attack, Count episodes, int agents = 4) {
  return {.algorithm = "byzan-ucbvi",
          .agents = agents,
          .episodes = episodes,
          .own = {{"byzantine", Rational(1)}, {"attack", attack}}};
}

TEST(FedQAdvantage, ClosesStagesAsWorkedOnPaper) {
  const auto learner = untrained(
      two_arms, {.algorithm = "fedq-advantage", .agents = 2, .iota = q("1/16"), .own = {{"n0", Rational(4)}}});
  const auto play = [&](int action) {
    EXPECT_THAT(learner->broadcast().policy, ElementsAre(action));
    EXPECT_THAT(next_limits(*learner), ElementsAre(1));
    learner->learn({{{0, 1, 1}}, {{0, 1, 1}}});
  };
  play(0);  // a first stage of M H = 2 visits, with the bonus sqrt(2 iota / 2)
  EXPECT_EQ(learner->q(0), 0.75);
  play(1);
  EXPECT_EQ(learner->q(1), 0.5);
  ASSERT_EQ(learner->notes().size(), 2);
  EXPECT_EQ(std::tuple(learner->notes()[1].name, learner->notes()[1].count, learner->notes()[1].value),
            std::tuple(note::reference, 4, 0.75));
  play(0);  // the second needs (1 + 1/H) 2 = 4
  EXPECT_EQ(learner->q(0), 0.75);
  EXPECT_TRUE(learner->notes().empty());
  play(0);
  EXPECT_DOUBLE_EQ(learner->q(0), 0.5 + std::sqrt(1.0 / 32));
  ASSERT_EQ(learner->notes().size(), 1);
  EXPECT_EQ(learner->notes()[0].count, 4);
  EXPECT_THAT(next_limits(*learner), ElementsAre(2));
}

/// Steps 1 to 5 of docs/rivals.md, in its letters and with plain sums.
TEST(FedQAdvantage, IsWhatItsEquationsSay) {
  const EpisodicMdp mdp = model("random:H=3,S=2,A=2,seed=1");
  constexpr Count h = 3, m = 3, n0 = 5000;
  const Simulation<double> simulation(
      mdp,
      {.algorithm = "fedq-advantage", .agents = m, .episodes = 100'000'000, .iota = 1, .own = {{"n0", Rational(n0)}}});
  struct Kept {
    Count all = 0, n = 0, u = 0;
    double r1 = 0, r2 = 0, a1 = 0, a2 = 0, w = 0, q = h;
  };
  std::vector<Kept> kept(12);
  std::vector<double> v{h, h, h, h, h, h, 0};
  std::vector<double> ref = v;
  std::vector<bool> is_set(6);
  int second_won = 0;
  for (auto run = simulation.start(Random(0)); !run.is_over();) {
    run.play_round([&](const Broadcast& sent, const Counts& counts) {
      for (int cell = 0; cell < 6; ++cell) {
        const Kept& k = kept[2 * cell + sent.policy[cell]];
        EXPECT_EQ(sent.limits[cell],
                  k.n > 0 && k.u * h > (h - 1) * k.n ? k.n / (m * h) : std::max<Count>(1, (k.n - k.u + m - 1) / m));
      }
      for (const Moves& moves : counts) {
        for (const auto& [from, to, count] : moves) {
          Kept& k = kept[2 * from + sent.policy[from]];
          const auto times = static_cast<double>(count);
          k.u += count;
          k.r1 += times * ref[to];
          k.r2 += times * ref[to] * ref[to];
          k.a1 += times * (v[to] - ref[to]);
          k.a2 += times * std::pow(v[to] - ref[to], 2);
          k.w += times * v[to];
        }
      }
    });
    for (int x = 0; x < 12; ++x) {
      Kept& k = kept[x];
      if (k.n == 0 ? k.u < m * h : k.u * h < (h + 1) * k.n) continue;
      k.all += k.n = std::exchange(k.u, 0);
      const auto n = static_cast<double>(k.n);
      const auto all = static_cast<double>(k.all);
      const auto deviation = [](double one, double two, double t) {
        return std::sqrt(std::abs(two / t - one * one / t / t) / t);
      };
      const double q1 = k.w / n + std::sqrt(2 * h * h / n);
      const double q2 = k.r1 / all + k.a1 / n + 2 * deviation(k.r1, k.r2, all) + 2 * deviation(k.a1, k.a2, n) +
                        10 * h * (std::pow(all, -0.75) + std::pow(n, -0.75) + 1 / all + 1 / n);
      second_won += q2 < q1 && x < 8 ? 1 : 0;
      k.q = std::min(k.q, to_double(mdp.reward(x)) + std::min(q1, q2));
      k.a1 = k.a2 = k.w = 0;
    }
    for (int cell = 0; cell < 6; ++cell) {
      const Kept* row = &kept[2 * static_cast<std::size_t>(cell)];
      v[cell] = std::max(row[0].q, row[1].q);
      if (!is_set[cell] && row[0].all + row[1].all >= n0) ref[cell] = v[cell];
      is_set[cell] = row[0].all + row[1].all >= n0;
    }
    for (int x = 0; x < 12; ++x) ASSERT_NEAR(run.learner().q(x), kept[x].q, 1e-7);
  }
  EXPECT_GT(second_won, 10);
}

TEST(FedUcbvi, PlansAsWorkedOnPaper) {
  const auto learner = untrained(paying_coin, {.algorithm = "fed-ucbvi", .agents = 2, .episodes = 1000});
  EXPECT_EQ(next_limits(*learner), std::vector<Count>(8, 1));
  learner->learn({{{0, 2, 8}, {2, 4, 8}}, {{0, 3, 7}, {0, 3, 1}, {3, 4, 8}}});
  // The second step has r + H/8. The first has their mean 3/4, H/16 and sqrt((1/4) / 16).
  EXPECT_EQ(std::tuple(learner->q(0), learner->q(1), learner->q(2), learner->q(3)), std::tuple(1, 2, 0.25, 1.25));
  EXPECT_THAT(next_limits(*learner), ElementsAre(8, 1, 8, 1, 8, 1, 1, 8));
  // nu = 364 (ln 2400 + 1 + ln 12006) = 6616.2.
  learner->learn({{{0, 2, 6600}, {2, 4, 6600}}, {}});
  EXPECT_THAT(next_limits(*learner), ElementsAre(6608, 1, 6608, 1, 8, 1, 1, 8));
  learner->learn({{}, {{0, 3, 1}, {3, 4, 1}}});
  EXPECT_THAT(next_limits(*learner), ElementsAre(3309, 1, 6608, 1, 3309, 1, 1, 9));
}

TEST(ByzanUcbvi, EstimatesAsWorkedOnPaper) {
  // With alpha = 1/4 the cut is the third largest count, and eps = 1 / (2 K 4).
  constexpr double eps = 1.25e-7;
  const double each = std::sqrt(2 * std::log(8 / (0.01 * std::pow(eps, 3))));
  const double together = std::sqrt(2 * std::log(2 / (0.01 * std::pow(eps, 3))));
  const double total = 3 * 250'000 + 40'000;
  const double bonus = 2 * together / std::sqrt(total) + 8 * 500 * each / total + 6 * eps;
  const double pulled = 250'000 * (each / 500 + eps) / total;
  for (const auto& [attack, mean] : {std::pair{"none", 0.5}, {"huge", 0.5}, {"edge", 0.5 - pulled}}) {
    const auto learner = untrained(two_arms, under_attack(attack, 1'000'000));
    EXPECT_THAT(next_limits(*learner), ElementsAre(1, 1, 1, 1));
    learner->learn({{{0, 1, 900'000}}, {{0, 1, 300'000}}, {{0, 1, 250'000}}, {{0, 1, 40'000}}});
    EXPECT_NEAR(learner->q(0), mean + bonus, 1e-12) << attack;
    EXPECT_EQ(learner->q(1), 1);
  }
}

TEST(ByzanUcbvi, StartsAtTheStepsLeftAndDoubles) {
  const auto learner = untrained(paying_coin, {.algorithm = "byzan-ucbvi", .agents = 2});
  EXPECT_EQ(std::tuple(learner->q(0), learner->v(1), learner->q(2), learner->v(3)), std::tuple(2, 2, 1, 1));
  learner->broadcast();
  learner->learn({{{0, 2, 3}, {2, 4, 3}}, {{1, 3, 2}, {3, 4, 2}}});
  EXPECT_THAT(next_limits(*learner), ElementsAre(3, 1, 3, 1, 1, 2, 1, 2));
}

TEST(ByzanUcbvi, HonoursOnlySoManyRequests) {
  // K = 1024 allows 10 from each. The spammer's come first; the others then ask at 20, 40, ..., 1280 visits.
  const EpisodicMdp mdp = model(R"({"horizon": 1, "rewards": [[0]], "transitions": [[[1]]]})");
  const auto totals = Simulation<double>(mdp, under_attack("spam", 1024)).play(Random(0));
  EXPECT_EQ(std::pair(totals.rounds, totals.episodes), (std::pair<Count, Count>(17, 4 * 1280)));
  // Without one, all requests are spent at 512 visits, and the last round takes the rest.
  const auto quiet = Simulation<double>(mdp, under_attack("none", 1500)).play(Random(0));
  EXPECT_EQ(std::pair(quiet.rounds, quiet.episodes), (std::pair<Count, Count>(11, 4 * 1500)));
}

TEST(ByzanUcbvi, CountsTheRegretOfTheGoodAgents) {
  const EpisodicMdp mdp = model(R"({"horizon": 1, "rewards": [["1/4", "1/2"]], "transitions": [[[1], [1]]]})");
  const Settings settings = under_attack("flip", 4);  // in which Q stays at 1, so action 0 is played throughout
  const auto totals = Simulation<Rational>(mdp, settings).play(Random(0));
  EXPECT_EQ(totals.episodes, 16);
  EXPECT_EQ(totals.regret, 3);
  EXPECT_EQ(exact_law(mdp, settings).mean_regret, 3);
}

TEST(ByzanUcbvi, LearnsUnderAttackUnlessItAssumesTooFew) {
  const EpisodicMdp mdp = model(two_arms);
  const auto share_lost = [&](const Settings& settings) {
    const auto totals = Simulation<double>(mdp, settings).play(Random(0));
    return totals.regret / static_cast<double>(totals.episodes);
  };
  for (const char* attack : {"huge", "flip", "edge", "spam"})
    EXPECT_LT(share_lost(under_attack(attack, 1'000'000'000)), 1e-3) << attack;
  Settings outvoted = under_attack("flip", 1'000'000'000, 3);
  outvoted.own["byzantine"] = Rational(2);
  outvoted.own["alpha"] = Rational(0);
  EXPECT_GT(share_lost(outvoted), 0.08);  // the one good agent of three loses 1/4 in nearly every episode
}

TEST(ByzanUcbvi, LosesOptimismForGoodToAMeanBelowZero) {
  // After one visit each the radius is 11. A quarter of it is more than the reward and the capped bonus together.
  const auto learner = untrained(two_arms, under_attack("sink", 1'000'000));
  learner->broadcast();
  learner->learn(Counts(4, {{0, 1, 1}}));
  EXPECT_EQ(learner->q(0), 0);
  const auto totals = Simulation<Rational>(model(two_arms), under_attack("sink", 1'000'000)).play(Random(0));
  EXPECT_EQ(totals.regret, fraction(3 * (totals.episodes / 4 - 1), 4));
}

TEST(OwnParameters, HaveDefaultsAndRanges) {
  const Shape shape{2, 3, 2};
  const auto tuning = [&](const Settings& settings) { return resolve(shape, settings).tuning(); };
  using ::testing::Pair;
  EXPECT_THAT(tuning({.algorithm = "fedq-advantage", .agents = 5, .iota = 1}),
              ElementsAre(Pair("iota", "1"), Pair("n0", "999168")));
  EXPECT_EQ(resolve(shape, {.algorithm = "fedq-advantage"}).iota, q("5.2984"));
  EXPECT_THAT(tuning(under_attack("flip", 9)),
              ElementsAre(Pair("byzantine", "1"), Pair("attack", "flip"), Pair("alpha", "1/4")));
  EXPECT_TRUE(tuning({.algorithm = "fed-ucbvi"}).empty());

  EXPECT_REFUSED(tuning({.algorithm = "fedq-advantage", .c = 1}), "`c` does not apply to fedq-advantage");
  EXPECT_REFUSED(tuning({.algorithm = "fed-ucbvi", .iota = 1}), "`iota` does not apply");
  EXPECT_REFUSED(tuning({.own = {{"n0", Rational(1)}}}), "`n0` does not apply to fedq-hoeffding");
  for (const OwnValue& n0 : std::vector<OwnValue>{Rational(0), q("3/2"), q("1e19"), std::string("many")})
    EXPECT_REFUSED(tuning({.algorithm = "fedq-advantage", .own = {{"n0", n0}}}), "not a whole number from 1");
  EXPECT_REFUSED(tuning(under_attack("nan", 9)), "not one of none");
  EXPECT_REFUSED(tuning(under_attack("flip", 9, 2)), "below 1/2");
  EXPECT_REFUSED(tuning(under_attack("flip", 9, 1)), "no good agent");
  EXPECT_REFUSED(resolve({10, 10, 10}, {.algorithm = "fed-ucbvi", .agents = 100'000}), "past the limit");
}

}  // namespace
}  // namespace fedq::test
