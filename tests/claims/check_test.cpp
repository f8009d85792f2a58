#include <set>

#include "claims/lottery.hpp"
#include "fedq/claims/statistics.hpp"
#include "fedq/core/parallel.hpp"
#include "fedq/episodic/exhaustive.hpp"
#include "fedq/testing/matchers.hpp"

namespace fedq::test::judging {
namespace {

TEST(Report, IsNoPassIfItJudgedNothingOrLeftARequiredClaimOpen) {
  CheckRequest request{.claims = select(catalogue(), {"eq-75", "rfq-step"}), .cases = {on_lottery(1)}};
  EXPECT_THAT(check(request), Not(testing::IsUnbroken()));
  request.claims = select(catalogue(), {"eq-4", "rfq-step"});
  EXPECT_THAT(check(request), testing::IsUnbroken());
  request.required = {"rfq-step"};
  EXPECT_THAT(check(request), Not(testing::IsUnbroken()));
}

TEST(Counterexample, RefutesTheClaimByItself) {
  Case on{"random", model("random:H=2,S=2,A=2,seed=1"), {.agents = 2, .episodes = 2000, .delta = q("1/4")}};
  apply({.c = q("0.03"), .paths = 300}, on);
  const Witness witness = judged("lemma-f.1-lower", {on}).counterexample.value();
  Case shrunk = case_of(witness);
  EXPECT_LT(shrunk.settings.episodes, 10);
  EXPECT_EQ(judged("lemma-f.1-lower", {shrunk}).verdict, refuted);
  EXPECT_GT(exact_law(shrunk.mdp, shrunk.settings).optimism_fails, q("1/4"));

  // It fails on every path, but the event is seen only after two wins.
  OnPaths on_event = fails_after_wins(0);
  on_event.deltas = 10;
  on_event.given = {"two wins", [](const Path& path) { return wins(path, 2) ? Truth::yes : Truth::no; }};
  const Witness seen = judged(on_event, {on_lottery(30)}).counterexample.value();
  EXPECT_TRUE(wins(sample_path(case_of(seen), seen.seed, seen.only_path.value()), 2));
}

TEST(Counterexample, ShowsADifferenceThatItsDigitsHide) {
  const Claim tiny{.id = "tiny", .body = for_all({{"x", 1, 1}}, [](Judge& judge, Count) {
                                   judge.equal(q("1.5e-0") + q("1e-30"), q("1.5") + q("2e-30"));
                                 })};
  EXPECT_THAT(check({.claims = {tiny}}).results[0].counterexample->what, HasSubstr("1.5 = 1.5 is false, by 1e-30"));
}

TEST(Points, ReachBothEndsOfTheWidestRange) {
  constexpr Count most = std::numeric_limits<Count>::max();
  const auto found = [](Count least) {
    const Claim claim{.id = "wide",
                      .body = for_all({{"x", least, most}}, [](Judge& judge, Count x) { judge.below(x, most); })};
    return check({.claims = {claim}, .search = true}).results[0].counterexample->point;
  };
  for (const Count least : {most, most - 1, Count{0}, -most - 1}) EXPECT_EQ(found(least), Point{most});
}

TEST(Cases, OfOursAreWholeAndNamedForWhatTheyAre) {
  for (const AnyCase& any : cases_on(model("riverswim:H=40,S=300"), {.agents = 1, .paths = 1})) {
    const Case& on = *any.get<Case>();
    EXPECT_THAT(on.name, HasSubstr(fmt::format("M=1, N={}", on.settings.episodes)));
    if (on.method == Method::exact) {
      EXPECT_TRUE(sample_path(on, 0, 0).is_complete);
    }
  }
  for (const char* name : {"lottery/hoeffding/M=2/N=2000", "lottery/hoeffding/M=5/N=2000"})
    EXPECT_EQ(standard_case(name, Effort::quick, {.agents = 5}).name(), "lottery/hoeffding/M=5/N=2000");
  std::set<std::string> names;
  const auto cases =
      standard_cases(Effort::quick, {.algorithm = Algorithm::fedq_bernstein, .agents = 2, .episodes = 9});
  for (const AnyCase& any : cases) names.insert(any.name());
  EXPECT_EQ(names.size(), cases.size());
}

TEST(Cases, KeepTheirPathsUnlessTheirSizeMayChange) {
  RobustCase on{"forest", discounted_model("forest", q("1/2")), {.agents = 5}, Method::sampled, 3};
  apply({.aggregator = robust::Aggregator::mean}, on);
  EXPECT_EQ(on.paths, 3);
  apply({.agents = 500}, on);
  EXPECT_EQ(on.paths, 0);
}

TEST(Check, RefusesWhatItCannotJudge) {
  const CheckRequest request{.claims = select(catalogue(), {"eq-75"})};
  for (const auto& [shard, shards] : {std::pair{0, 0}, {-1, 2}, {2, 2}})
    EXPECT_REFUSED(check_shard(request, shard, shards), "no shard");
  EXPECT_REFUSED(judged(OnPaths(), {}), "no body");
  EXPECT_REFUSED(judged({.deltas = -1, .check = fails_after_wins(1).check}, {}), "negative");
  EXPECT_REFUSED(judged({.hypotheses = {{"empty", nullptr}}, .check = fails_after_wins(1).check}, {}), "no test");
  EXPECT_REFUSED(check({.claims = {{.body = for_all({{"x", 2, 1}}, [](Judge&, Count) {})}}}), "no x from 2 to 1");
  EXPECT_REFUSED(evaluate(*request.claims[0].on_points(), {}), "a point of 1");
  EXPECT_REFUSED(evaluate(fails_after_wins(1), Path()), "no facts");
  EXPECT_REFUSED(judged("eq-4", {on_lottery(-1)}), "at least one path");
  EXPECT_REFUSED(judged("eq-4", {RecordedCase{"none"}}), "has no path");
  EXPECT_REFUSED(sample_path(on_lottery(1), 0, -1), "no path -1");
  EXPECT_REFUSED(cases_on(EpisodicMdp()), "entries");
  EXPECT_REFUSED(failure_rate_above(3, 2), "no bound");
  EXPECT_REFUSED(paths_within(0, 1), "above 0");
  EXPECT_REFUSED(mean_radius(1, 1, 1), "two paths");
  EXPECT_REFUSED(with_jobs(0, [] {}), "jobs");
}

TEST(Counterexample, IsShrunkToTheSmallestModelThatCanFail) {
  Case wide{"wide", model("random:H=3,S=3,A=2,seed=2"), {.agents = 3, .episodes = 3000}, Method::sampled, 30};
  apply({.c = q("0.001")}, wide);
  const Result result = judged("lemma-f.1-lower", {wide});
  ASSERT_EQ(result.verdict, refuted);
  EXPECT_EQ(model(result.counterexample->model).shape, (Shape{2, 2, 1}));
  EXPECT_EQ(case_of(*result.counterexample).settings.agents, 1);
  EXPECT_THAT(result.counterexample->what, HasSubstr("confirmed exactly"));
}

TEST(Counterexample, OfALargeModelIsShrunkByHalves) {
  const Case wide{"wide", model("riverswim:H=400,S=9"), {.episodes = 3}, Method::exact, 1};
  EXPECT_EQ(model(judged("eq-43", {wide}).counterexample->model).shape, (Shape{1, 1, 1}));
}

TEST(Counterexample, OfRobustFedQAndOfArithmeticIsShrunkToo) {
  const Claim never_errs{
      .id = "never-errs",
      .body = OnRobustPaths{.check = [](const RobustPath& path, Judge& judge) {
        judge.at(path.epochs.back()).at_most(abs(path.epochs.back().q_after[0] - path.facts->q_star[0]), q("1e-12"));
      }}};
  const Claim small_product{.id = "small-product",
                            .body = for_all({{"a", 0, 1000}, {"b", 0, 1000}},
                                            [](Judge& judge, Count a, Count b) { judge.below(a * b, 700); })};
  const Report report = check(
      {.claims = {never_errs, small_product}, .cases = cases_on(discounted_model("forest", q("1/2")), {.paths = 2})});
  EXPECT_EQ(discounted(any_model(report.results[0].counterexample->model)).shape, (Shape{1, 1, 1}));
  EXPECT_EQ(report.results[1].counterexample->point, (Point{1, 700}));
}

TEST(Search, ClimbsPastTheCasesItWasGiven) {
  const Claim peak{.id = "peak", .body = for_all({{"x", 0, 1'000'000}}, [](Judge& judge, Count x) {
                                   judge.at_most(1'000'000 - std::abs(x - 654'321), 1'000'000);
                                 })};
  CheckRequest request{.claims = select(catalogue(), {"eq-58"}),
                       .cases = {Case{"start", model("riverswim:H=4,S=3"), {.episodes = 1}, Method::exact, 1}}};
  request.claims.push_back(peak);
  const Report plain = check(request);
  request.search = true;
  const Report searched = check(request);
  for (const int i : {0, 1}) {
    EXPECT_LT(plain.results[i].tightest->ratio, 1);
    EXPECT_EQ(searched.results[i].tightest->ratio, 1);
  }
  EXPECT_EQ(searched.results[1].worst_case->point, Point{654321});
}

TEST(Search, ClimbsInRationalsOnABoundThatCanBeAttained) {
  CheckRequest request{.claims = select(catalogue(), {"rfq-unrolled"}),
                       .cases = cases_on(discounted_model("random:S=2,A=2,seed=1", q("1/2")),
                                         {.agents = 3, .method = Method::exact, .samples = 100})};
  const double plain = check(request).results[0].tightest->ratio;
  request.search = true;
  const Tightest searched = check(request).results[0].tightest.value();
  EXPECT_GT(searched.ratio, plain);
  EXPECT_THAT(searched.where, HasSubstr("search"));
}

TEST(Variant, MakesTheClaimsThatDependOnItVacuousAndIsJudgedOnTheRest) {
  const Variant timid{.cumulative_bonus = [](const BonusInput& in) { return Real(1) / (100 * in.visits); },
                      .trigger = [](const Situation&) { return 2; }};
  const Report report = check({.claims = select(catalogue(), {"eq-4", "eq-11", "lemma-f.1-lower"}),
                               .cases = cases_on(model(lottery), {.episodes = 40, .variant = timid})});
  EXPECT_EQ(report.results[0].reason, "needs Hoeffding's bonus");
  EXPECT_EQ(report.results[1].reason, "needs the trigger (4)");
  EXPECT_EQ(report.results[2].verdict, refuted);
  EXPECT_EQ(report.results[2].counterexample->command, "");
  EXPECT_THAT(to_table(report), HasSubstr("model: {"));
  EXPECT_THAT(report, Not(testing::IsUnbroken()));
}

TEST(Check, GivesTheSameReportOnAnyThreadsAndShards) {
  CheckRequest request{.claims = select(catalogue(), {"lemma-f.1*", "regret-gaps", "x3-regret", "eq-75"}),
                       .cases = {on_lottery(100), on_lottery(0, Method::exhaustive)},
                       .seed = 5};
  std::atomic<Count> heard = 0;
  const std::string whole = to_table(check(request, [&](Count, Count) { ++heard; }));
  EXPECT_EQ(heard, 18);
  with_jobs(1, [&] { EXPECT_EQ(to_table(check(request)), whole); });
  EXPECT_EQ(to_table(merge_shards(
                request, {check_shard(request, 2, 3), check_shard(request, 0, 3), check_shard(request, 1, 3)})),
            whole);
  EXPECT_REFUSED(merge_shards(request, {check_shard(request, 0, 2)}), "do not add up");
  EXPECT_REFUSED(merge_shards(request, {"[[0, 1]]"}), "damaged");
  request.only_point = {1, 2};
  EXPECT_REFUSED(check(request), "a point of 1 numbers");
}

TEST(Search, OnARecordedPathGivesItsTightestPlace) {
  const RecordedCase recorded{"mine",
                              std::make_shared<const Path>(sample_path(on_lottery(1, Method::sampled, 1000), 0, 0))};
  const Report report = check({.claims = select(catalogue(), {"eq-42"}), .cases = {recorded}, .search = true});
  EXPECT_THAT(report, testing::AllHold());
  EXPECT_THAT(::testing::PrintToString(report),
              AllOf(HasSubstr("worst case: ratio"), HasSubstr("least constant in the O")));
  EXPECT_THAT(Report(), Not(testing::AllHold()));
}

TEST(Select, TakesPatternsAndRefusesOneThatMatchesNothing) {
  EXPECT_EQ(select(catalogue(), {"lemma-e.1?", "Lemma-E.1a"}).size(), 6);
  EXPECT_REFUSED(select(catalogue(), {"eq-4", "lemma-53"}), "\"lemma-5.3\"");
}

}  // namespace
}  // namespace fedq::test::judging
