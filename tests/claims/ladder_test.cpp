#include "fedq/claims/ladder.hpp"

#include "fedq/claims/check.hpp"
#include "fedq/mdp/families.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

using namespace claims;
using ::testing::IsEmpty;

std::optional<Climb> fit_to(const auto& ratio, double error = 0, bool is_logarithmic = false) {
  std::vector<Reading> readings;
  for (const double x : {2, 4, 8, 16}) {
    const double value = is_logarithmic ? std::exp(x) : x;
    readings.push_back({value, error > 0 ? 10 : 1, ratio(x), error, ratio(x) * x, x});
  }
  return fit({"steps", "H", is_logarithmic}, readings);
}

Trend trend(const auto& ratio, double error = 0) { return fit_to(ratio, error).value().trend; }

TEST(Ladder, MeasuresAPowerExactly) {
  const Climb climb = fit_to([](double h) { return 3 * std::pow(h, -1.5); }).value();
  EXPECT_NEAR(climb.slope.slope, -1.5, 1e-12);
  EXPECT_EQ(climb.slope.low, climb.slope.high);
  EXPECT_NEAR(climb.left.value(), -0.5, 1e-12);
  EXPECT_NEAR(climb.order.value(), 1, 1e-12);
  EXPECT_FALSE(climb.is_sharp());
}

TEST(Ladder, TellsABendFromHalfAPower) {
  for (const double power : {1, 2, 3, 4, 5, 6}) {
    const auto bend = [&](double h) { return std::pow((h - 1) / h, power); };
    EXPECT_LE(trend(bend), Trend::slowing) << power;
    EXPECT_EQ(trend([&](double h) { return bend(h) * std::sqrt(h); }), Trend::growing) << power;
  }
  EXPECT_EQ(trend([](double h) { return (h + 1) / h * std::sqrt(h); }), Trend::growing);
}

TEST(Ladder, PassesNothingThatItCannotTell) {
  const auto level = [](double) { return 1.0; };
  EXPECT_EQ(trend(level, 0.01), Trend::bounded);
  EXPECT_EQ(trend(level, 0.3), Trend::open);
  EXPECT_EQ(trend(level, std::numeric_limits<double>::infinity()), Trend::open);
  EXPECT_EQ(trend([](double h) { return std::pow(h, 5) / (1e5 + std::pow(h, 5)); }), Trend::open);  // still steep
  EXPECT_EQ(trend([](double h) { return h == 8 ? 0.5 : 1; }), Trend::open);  // it turns up at the very top
  EXPECT_EQ(trend([](double h) { return h == 4 ? 1e-6 : 1000 / (h * h * h); }), Trend::open);  // a spike and a fall
  EXPECT_FALSE(fit_to([](double h) { return h < 16 ? h : 0; }));
  EXPECT_FALSE(fit({"short", "H"}, {{1, 1, 1}, {2, 1, 2}}));
  EXPECT_THROW(fit({"stuck", "H"}, {{1, 1, 1}, {2, 1, 2}, {2, 1, 3}}), InputError);
}

TEST(Ladder, SeesALogarithmOnlyOnItsOwnScale) {
  const Climb climb = fit_to([](double log_t) { return log_t; }, 0, true).value();
  EXPECT_EQ(climb.trend, Trend::growing);
  EXPECT_NEAR(climb.judged.slope, 1, 1e-12);
  EXPECT_LT(climb.slope.slope, 0.2);
}

TEST(Ladder, HasABandThatCoversTheTrueSlope) {
  Random random(0);
  int misses = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<Reading> readings;
    for (const double x : {2, 4, 8}) {
      double sum = 0;
      double squares = 0;
      for (int path = 0; path < 6; ++path) {
        const double ratio = x * static_cast<double>(500 + random.below(1001));
        sum += ratio;
        squares += ratio * ratio;
      }
      readings.push_back({x, 6, sum / 6, std::sqrt((6 * squares / (sum * sum) - 1) / 5)});
    }
    const Band band = fit({"noisy", "H"}, readings).value().slope;
    misses += band.low > 1 || band.high < 1 ? 1 : 0;
  }
  EXPECT_GT(misses, 5);  // 20 are expected
  EXPECT_LT(misses, 50);
}

Claim regret_in_actions(const Real& power) {
  const auto check = [=](const Path& path, Judge& judge) {
    judge.constant(path.regret.value(), pow(path.facts->A, power) * path.facts->iota);
  };
  return {.id = "mine", .kind = Kind::big_o, .body = OnPaths{.check = check}};
}

std::vector<AnyCase> arms(int states, Count paths, Count most_rounds = limits::steps) {
  return ladder({"arms", "A"}, {4, 16, 64}, [&](Count actions) {
    return Case{.mdp = flat_mdp({2, states, static_cast<int>(actions)}, q("1/2")),
                .settings = {.episodes = 10'000'000},
                .paths = paths,
                .most_rounds = most_rounds};
  });
}

TEST(Ladder, GivesAUsersOrderItsVerdict) {
  const CheckRequest request{.claims = {regret_in_actions(1), regret_in_actions(q("1/2"))}, .cases = arms(2, 4)};
  const Report report = check(request);
  EXPECT_EQ(report.results[0].verdict, Verdict::holds);
  EXPECT_EQ(report.results[1].verdict, Verdict::outgrown);
  EXPECT_FALSE(is_acceptable(report.results[1], Standard::unbroken));
  EXPECT_THAT(to_table(report), HasSubstr("the ratio grows like A^0.5"));
  EXPECT_EQ(to_table(merge_shards(request, {check_shard(request, 0, 2), check_shard(request, 1, 2)})),
            to_table(report));
}

TEST(Ladder, EarnsNoPassFromOneNoisyPathFromCutPathsOrFromNoLadder) {
  const auto verdict = [](std::vector<AnyCase> cases) {
    return check({.claims = {regret_in_actions(1)}, .cases = std::move(cases)}).results[0].verdict;
  };
  EXPECT_EQ(verdict(arms(1, 1)), Verdict::holds);
  EXPECT_EQ(verdict(arms(2, 1)), Verdict::undecided);
  EXPECT_EQ(verdict(arms(1, 1, 50)), Verdict::vacuous);
  EXPECT_EQ(verdict(cases_on(flat_mdp({2, 1, 2}, 1), {.episodes = 100, .paths = 2})), Verdict::vacuous);
}

TEST(Ladder, IsClimbedWithAUsersTuningButNotWithAUsersSizes) {
  const auto rungs = [](const Overrides& overrides) {
    auto cases = standard_cases(Effort::quick, overrides);
    std::erase_if(cases, [](const AnyCase& any) { return !any.rung || any.kind() != Path::kind; });
    return cases;
  };
  EXPECT_THAT(rungs({.episodes = 100}), IsEmpty());
  EXPECT_EQ(standard_case("trap/H=4").get<Case>()->mdp.shape.horizon, 4);
  const auto tuned = rungs({.c = 3});
  ASSERT_FALSE(tuned.empty());
  for (const AnyCase& any : tuned) EXPECT_EQ(any.get<Case>()->settings.c, 3);
}

}  // namespace
}  // namespace fedq::test
