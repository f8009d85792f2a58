#include <set>

#include "fedq/catalogue.hpp"
#include "fedq/claims/statistics.hpp"
#include "fedq/core/parallel.hpp"
#include "fedq/episodic/exhaustive.hpp"
#include "fedq/testing/matchers.hpp"
#include "support/common.hpp"
#include "support/outsider.hpp"

namespace fedq::test {
namespace {

using namespace claims;
using enum Verdict;

Case on_lottery(Count paths, Method method = Method::sampled, Count episodes = 5) {
  return {"lottery", model(lottery), {.episodes = episodes, .delta = q("1/10")}, method, paths};
}

Result judged(OnPaths body, std::vector<AnyCase> cases) {
  return check({.claims = {{.id = "mine", .body = std::move(body)}}, .cases = std::move(cases)}).results.at(0);
}
Result judged(const std::string& id, std::vector<AnyCase> cases) {
  return check({.claims = select(catalogue(), {id}), .cases = std::move(cases)}).results.at(0);
}

/// Whether the first `rounds` coins all came up 1.
bool wins(const Path& path, Count rounds) {
  return path.length() >= rounds && std::ranges::all_of(path.blocks, [&](const Block& b) {
           return b.step == 0 || b.round > rounds || b.state == 1;
         });
}

OnPaths fails_after_wins(Count rounds) {
  return {.deltas = 1,
          .check = [rounds](const Path& path, Judge& judge) { judge.at_most(wins(path, rounds) ? 3 : 1, 2); }};
}

TEST(Statistics, NeedTheStatedNumberOfCleanPaths) {
  EXPECT_LE(failure_rate_above(0, 66), 0.1);
  EXPECT_GT(failure_rate_above(0, 65), 0.1);
  EXPECT_LE(failure_rate_above(0, 688), 0.01);
  EXPECT_GT(failure_rate_above(0, 687), 0.01);
  EXPECT_NEAR(failure_rate_below(6, 6), 0.1, 1e-12);
  EXPECT_EQ(failure_rate_below(0, 6), 0);
  for (const char* delta : {"0.5", "0.1", "0.001"})
    EXPECT_LE(failure_rate_above(1, paths_within(q(delta), limits::paths)), to_double(q(delta)));
  EXPECT_NEAR(mean_radius(2, 3, 8, 2 / std::exp(4)), std::sqrt(2) + 4, 1e-12);
}

TEST(Verdict, NeedsABoundThatBeatsTheTrivialOne) {
  const auto with_trivial = [](int trivial) {
    return judged({.check = [=](const Path&, Judge& judge) { judge.at_most(1, 4, trivial); }}, {on_lottery(3)});
  };
  EXPECT_EQ(with_trivial(4).verdict, vacuous);
  EXPECT_THAT(with_trivial(4).reason, HasSubstr("trivial"));
  EXPECT_EQ(with_trivial(5).verdict, holds);
  EXPECT_EQ(with_trivial(5).tightest->ratio, 0.25);
  EXPECT_EQ(with_trivial(5).cases, 1);
}

TEST(Verdict, NamesTheHypothesisOrEventThatWasLacking) {
  EXPECT_EQ(judged("lemma-5.2", {on_lottery(1)}).reason, "needs a G-MDP");
  EXPECT_EQ(judged("rfq-step", {on_lottery(1)}).reason, "needs a discounted model");
  const Result result = judged({.given = {"a miracle", [](const Path&) { return Truth::no; }},
                                .check = [](const Path&, Judge& judge) { judge.below(1, 1); }},
                               {on_lottery(3)});
  EXPECT_EQ(result.verdict, vacuous);
  EXPECT_EQ(result.reason, "a miracle was never seen");
}

TEST(Verdict, IsNeverAPassOnAnOverlap) {
  const OnPaths overlap{
      .check = [](const Path& path, Judge& judge) { judge.at_most(path.length() > 1 ? pow(sqrt(Real(2)), 2) : 1, 2); }};
  EXPECT_EQ(judged(overlap, {on_lottery(20), on_lottery(1, Method::exact, 1)}).verdict, undecided);
  const Result undefined =
      judged({.check = [](const Path&, Judge& judge) { judge.at_most(1, log(Real(0))); }}, {on_lottery(1)});
  EXPECT_EQ(undefined.verdict, undecided);
  EXPECT_THAT(undefined.reason, HasSubstr("logarithm"));
}

TEST(Verdict, IsSettledInFinerNumbersWhereDoublesAreTooClose) {
  const auto last_q_against = [](const Rational& offset) {
    const auto check = [offset](const Path& path, Judge& judge) {
      const Block& block = path.blocks[1];
      judge.at(block).at_most(block.q_after - block.bonus, path.facts->mdp.reward(block.triple) + offset);
    };
    return judged({.check = check}, {on_lottery(2)});
  };
  EXPECT_EQ(last_q_against(q("1e-30")).verdict, holds);
  EXPECT_EQ(last_q_against(0).verdict, holds);
  EXPECT_EQ(last_q_against(q("-1e-30")).verdict, refuted);
  EXPECT_THAT(last_q_against(q("-1e-30")).counterexample->what, HasSubstr("confirmed by intervals"));
}

TEST(Verdict, DoesNotHangOnTheRoundingOfABonus) {
  for (const bool strict : {false, true}) {  // beta_1 is exactly b_1, so the first is true and the second false
    const auto check = [strict](const Path& path, Judge& judge) {
      const Real first = path.facts->c * sqrt(8 * path.facts->iota);
      strict ? judge.below(first, path.blocks[0].bonus) : judge.at_most(path.blocks[0].bonus, first);
    };
    EXPECT_EQ(judged({.check = check}, {on_lottery(1, Method::exact)}).verdict, undecided);
    EXPECT_EQ(judged({.check = check}, {on_lottery(1)}).verdict, undecided);
  }
}

TEST(Verdict, IsNotRefutedByDoublesAlone) {
  const OnPaths only_in_doubles{.check = [](const Path& path, Judge& judge) {
    judge.at(path.rounds[0]).at_most(path.facts->precision == Precision::screening ? 3 : 1, 2);
  }};
  EXPECT_EQ(judged(only_in_doubles, {on_lottery(3)}).verdict, holds);
  // In doubles the two rewards tie and the first is played again, which the real algorithm would not do.
  const Case near_tie{
      "near tie",
      model(R"({"horizon": 1, "rewards": [[0.5, "0.50000000000000000001"]], "transitions": [[[1], [1]]]})"),
      {.episodes = 3, .c = 0},
      Method::sampled,
      1};
  const Result illegal =
      judged({.check = [](const Path& path, Judge& judge) { judge.equal(path.switches, 1); }}, {near_tie});
  EXPECT_EQ(illegal.verdict, undecided);
  EXPECT_THAT(illegal.reason, HasSubstr("could not be confirmed"));
  const Result identity = judged("q-unrolled", {on_lottery(3)});
  EXPECT_EQ(identity.verdict, undecided);
  EXPECT_THAT(identity.reason, HasSubstr("exact numbers"));
}

TEST(Verdict, OnAProbabilityFollowsClopperPearson) {
  EXPECT_EQ(judged(fails_after_wins(6), {on_lottery(66)}).verdict, holds);
  EXPECT_EQ(judged(fails_after_wins(6), {on_lottery(65)}).verdict, undecided);
  EXPECT_EQ(judged(fails_after_wins(6), {on_lottery(40), on_lottery(40)}).verdict, undecided);  // never pooled
  EXPECT_EQ(judged(fails_after_wins(5), {on_lottery(1000)}).verdict, holds);                    // 1/32 is allowed
  EXPECT_EQ(judged(fails_after_wins(1), {on_lottery(100)}).verdict, refuted);
  EXPECT_EQ(judged(fails_after_wins(0), {on_lottery(3)}).verdict, refuted);  // it was given more paths
  Case cut = on_lottery(100);
  cut.most_rounds = 2;
  EXPECT_EQ(judged(fails_after_wins(4), {cut}).verdict, undecided);
  OnPaths generous = fails_after_wins(0);
  generous.deltas = 10;
  EXPECT_EQ(judged(generous, {on_lottery(3)}).verdict, vacuous);
}

TEST(Verdict, FallsBackOnTheSureFormAndSaysSo) {
  const Result result = judged("lemma-f.1-lower", {on_lottery(3)});
  EXPECT_EQ(result.verdict, holds);
  EXPECT_THAT(result.reason, HasSubstr("too few paths"));
  OnPaths rare = fails_after_wins(5);
  rare.given = {"anything", [](const Path&) { return Truth::yes; }};
  EXPECT_THAT(judged(rare, {on_lottery(1000)}).reason, HasSubstr("on which anything was seen"));
}

TEST(Verdict, HasNoSureFormUnderATuningThatIsNotProved) {
  const auto optimism = [](const Overrides& overrides) {
    Case on = on_lottery(0, Method::sampled, 2000);
    apply(overrides, on);
    return judged("lemma-f.1-lower", {on});
  };
  EXPECT_EQ(optimism({.c = q("0.055"), .delta = q("0.01"), .paths = 400}).verdict, refuted);
  for (const Overrides& unproved :
       {Overrides{.c = q("1/2"), .paths = 2},
        {.iota = 1, .paths = 2},
        {.paths = 2, .variant = Variant{.cumulative_bonus = [](const BonusInput&) { return Real(5); }}},
        {.paths = 2, .variant = Variant{.trigger = [](const Situation&) { return 1; }}}}) {
    EXPECT_THAT(optimism(unproved).reason, HasSubstr("too few paths (2)"));
  }
  EXPECT_EQ(optimism({.c = q("1/2"), .paths = 66}).verdict, holds);
  EXPECT_THAT(optimism({.c = 2, .paths = 2}).reason, HasSubstr("sure consequence"));
}

TEST(Verdict, IsNotAPassOnAProbabilityWhereNothingBit) {
  const OnPaths trivial{.deltas = 1, .check = [](const Path& path, Judge& judge) {
                          judge.at_most(wins(path, 5) ? pow(sqrt(Real(2)), 2) : 0, 2, 1);
                        }};
  EXPECT_EQ(judged(trivial, {on_lottery(1000)}).verdict, vacuous);
}

TEST(Verdict, IsNotAPassWhileAnIdentityWasOnlyScreened) {
  const OnPaths mixed{.check = [](const Path& path, Judge& judge) {
    judge.at_most(1, 2);
    judge.equal(path.blocks[1].q_after, path.facts->mdp.reward(path.blocks[1].triple) + path.blocks[1].bonus);
  }};
  EXPECT_EQ(judged(mixed, {on_lottery(3)}).verdict, undecided);
  EXPECT_EQ(judged(mixed, {on_lottery(3), on_lottery(1, Method::exact)}).verdict, holds);
}

TEST(Verdict, SaysWhenOnlyTheSurePartOfAMeanWasSettled) {
  for (const Method method : {Method::sampled, Method::exact})
    EXPECT_THAT(judged("lemma-4.2", {on_lottery(3, method, 300)}).reason, HasSubstr("the mean was not settled"));
  Case greedy = on_lottery(0, Method::exhaustive);
  EXPECT_EQ(judged("lemma-4.2", {greedy}).verdict, vacuous);  // it has no regret in five episodes
  greedy.mdp.rewards[7] = q("1/2");
  greedy.mdp.rewards[6] = 0;
  EXPECT_EQ(judged("lemma-4.2", {greedy}).reason, "");
}

TEST(Verdict, IsNotEarnedByZeroAgainstAFixedBound) {
  const auto verdict = [](void (*check)(const Path&, Judge&)) {
    return judged({.check = check}, {on_lottery(3)}).verdict;
  };
  EXPECT_EQ(verdict([](const Path&, Judge& judge) { judge.at_most(0, 1); }), vacuous);
  EXPECT_EQ(verdict([](const Path& path, Judge& judge) {
              for (const Round& round : path.rounds) judge.at_most(0, round.round, 100);
            }),
            vacuous);
  EXPECT_EQ(verdict([](const Path& path, Judge& judge) {
              for (const Block& block : path.blocks) judge.at_most(0, block.q_after);
            }),
            holds);
}

TEST(Verdict, NeverTakesACutPathForTheWholeOne) {
  const OnPaths fails_late{.check = [](const Path& path, Judge& judge) {
    for (const Round& round : path.rounds) judge.at(round).at_most(round.round, 4);
  }};
  const OnPaths needs_the_end{.check = [](const Path& path, Judge& judge) { judge.at_most(5, path.episodes()); }};
  const OnPaths mean{.check = [](const Path& path, Judge& judge) { judge.mean_at_most(5, path.episodes(), 1); }};
  Case cut = on_lottery(200);
  cut.most_rounds = 3;
  for (const OnPaths& body : {fails_late, needs_the_end, mean}) {
    EXPECT_THAT(judged(body, {cut}).reason, HasSubstr("cut at the limit of work, after 3 rounds and 3 episodes"));
  }
  const Case shorter = on_lottery(1, Method::sampled, 2);
  EXPECT_EQ(judged(fails_late, {shorter, cut}).verdict, undecided);
  cut.is_optional = true;
  const Result rest = judged(fails_late, {shorter, cut});
  EXPECT_EQ(std::tuple(rest.verdict, rest.extent.reach, rest.findings[1].cut_paths), std::tuple(holds, 2, 200));
  EXPECT_EQ(judged("eq-11", {on_lottery(1, Method::exact, limits::episodes)}).verdict, holds);
  Case endless = on_lottery(1, Method::exact, 100'000);
  endless.settings.algorithm = Algorithm::ucb_hoeffding;
  EXPECT_EQ(judged("eq-13", {endless}).verdict, undecided);
}

TEST(Verdict, StaysOpenWithACaseThatMorePathsDoNotSettle) {
  const Case clean = on_lottery(100, Method::sampled, 1);
  EXPECT_EQ(judged(fails_after_wins(2), {clean}).verdict, holds);
  EXPECT_EQ(judged(fails_after_wins(2), {clean, on_lottery(12)}).verdict, refuted);
  Case few = on_lottery(25);
  few.settings.delta = q("0.35");
  const Result rare = judged(fails_after_wins(2), {few});
  EXPECT_EQ(rare.verdict, holds);
  EXPECT_GT(rare.paths, 25);
  Case on_the_edge = on_lottery(40);
  on_the_edge.settings.delta = q("1/8");
  EXPECT_THAT(judged(fails_after_wins(3), {clean, on_the_edge}).reason, HasSubstr("too few to tell against 0.125"));
}

TEST(Verdict, ReplaysAnEventThatDoublesCannotSettle) {
  const auto given = [](Truth (*occurred)(const Path&), int deltas) {
    OnPaths body = fails_after_wins(5);
    body.given = {"the event", occurred};
    body.deltas = deltas;
    return judged(body, {on_lottery(300)}).verdict;
  };
  for (const int deltas : {0, 1}) {
    EXPECT_EQ(given(
                  [](const Path& path) {
                    return path.facts->precision == Precision::screening ? Truth::unknown : Truth::yes;
                  },
                  deltas),
              refuted);
    EXPECT_EQ(given([](const Path& path) { return wins(path, 5) ? Truth::unknown : Truth::yes; }, deltas), undecided);
  }
}

TEST(Verdict, SaysWhenOnlyAPartWasLookedAt) {
  const Case deep{"deep", model("riverswim:S=2,H=16"), {.episodes = 1500}, Method::sampled, 1};
  EXPECT_EQ(judged("eq-40", {deep}).reason, "only from at most 16 of the steps");
}

TEST(Verdict, HoldsABoundAgainstWhatALearnerCouldReachOnTheModel) {
  const auto on = [](const std::string& id, const std::string& name, Count episodes) {
    return judged(id, {Case{name, model(name), {.episodes = episodes, .delta = q("1/10")}, Method::sampled, 2}})
        .verdict;
  };
  const std::string close = "gap:H=1,S=1,A=2,gap=1/10000";
  for (const char* id : {"thm-3.1", "thm-3.1-m1"}) {
    EXPECT_EQ(on(id, close, 100'000'000), vacuous);
    EXPECT_EQ(on(id, close, limits::episodes), holds);
  }
  EXPECT_EQ(on("eq-59", "four-types", limits::episodes), vacuous);  // no policy changes where it goes
  EXPECT_EQ(on("x1-optimism", "one-state", limits::episodes), vacuous);
  const std::string unreachable =
      R"({"horizon": 1, "initial": [1, 0], "rewards": [[1, 1], [1, 0]], "transitions": [[[1, 0], [1, 0]], [[1, 0], [1, 0]]]})";
  EXPECT_EQ(on("lemma-5.1-count", unreachable, limits::episodes), vacuous);
  EXPECT_EQ(on("type-1", "lottery", 20), vacuous);
  EXPECT_EQ(on("lemma-f.1-lower", "grid:H=2,N=3", 1000), vacuous);  // the goal is out of reach, so Q* is 0
}

TEST(Report, IsNoPassIfItJudgedNothingOrLeftARequiredClaimOpen) {
  Docket docket{.claims = select(catalogue(), {"eq-75", "rfq-step"}), .cases = {on_lottery(1)}};
  EXPECT_THAT(check(docket), Not(testing::IsUnbroken()));
  docket.claims = select(catalogue(), {"eq-4", "rfq-step"});
  EXPECT_THAT(check(docket), testing::IsUnbroken());
  docket.required = {"rfq-step"};
  EXPECT_THAT(check(docket), Not(testing::IsUnbroken()));
}

TEST(Counterexample, RefutesTheClaimByItself) {
  Case on{"random", model("random:H=2,S=2,A=2,seed=1"), {.agents = 2, .episodes = 2000, .delta = q("1/4")}};
  apply({.c = q("0.03"), .paths = 300}, on);
  const Witness witness = judged("lemma-f.1-lower", {on}).counterexample.value();
  Case shrunk = std::get<Case>(witness.on.value());
  EXPECT_LT(shrunk.settings.episodes, 10);
  EXPECT_EQ(judged("lemma-f.1-lower", {shrunk}).verdict, refuted);
  EXPECT_GT(exact_law(shrunk.mdp, shrunk.settings).optimism_fails, q("1/4"));

  // It fails on every path, but the event is seen only after two wins.
  OnPaths on_event = fails_after_wins(0);
  on_event.deltas = 10;
  on_event.given = {"two wins", [](const Path& path) { return wins(path, 2) ? Truth::yes : Truth::no; }};
  const Witness seen = judged(on_event, {on_lottery(30)}).counterexample.value();
  EXPECT_TRUE(wins(sample_path(std::get<Case>(*seen.on), seen.seed, seen.only_path.value()), 2));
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
    const Case& on = std::get<Case>(any);
    EXPECT_THAT(on.name, HasSubstr(fmt::format("M=1, N={}", on.settings.episodes)));
    if (on.method == Method::exact) {
      EXPECT_TRUE(sample_path(on, 0, 0).is_complete);
    }
  }
  for (const char* name : {"lottery/hoeffding/M=2/N=2000", "lottery/hoeffding/M=5/N=2000"})
    EXPECT_EQ(name_of(standard_case(name, Effort::quick, {.agents = 5})), "lottery/hoeffding/M=5/N=2000");
  std::set<std::string> names;
  const auto cases =
      standard_cases(Effort::quick, {.algorithm = Algorithm::fedq_bernstein, .agents = 2, .episodes = 9});
  for (const AnyCase& any : cases) names.insert(name_of(any));
  EXPECT_EQ(names.size(), cases.size());
}

TEST(Check, RefusesWhatItCannotJudge) {
  const Docket docket{.claims = select(catalogue(), {"eq-75"})};
  for (const auto& [shard, shards] : {std::pair{0, 0}, {-1, 2}, {2, 2}})
    EXPECT_REFUSED(check_shard(docket, shard, shards), "no shard");
  EXPECT_REFUSED(judged(OnPaths(), {}), "no body");
  EXPECT_REFUSED(judged({.deltas = -1, .check = fails_after_wins(1).check}, {}), "negative");
  EXPECT_REFUSED(judged({.hypotheses = {{"empty", nullptr}}, .check = fails_after_wins(1).check}, {}), "no test");
  EXPECT_REFUSED(check({.claims = {{.body = for_all({{"x", 2, 1}}, [](Judge&, Count) {})}}}), "no x from 2 to 1");
  EXPECT_REFUSED(evaluate(std::get<OnPoints>(docket.claims[0].body), {}), "a point of 1");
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

TEST(Verdict, IsExactOnAnExhaustiveCase) {
  EXPECT_EQ(judged(fails_after_wins(4), {on_lottery(0, Method::exhaustive)}).verdict, holds);
  EXPECT_THAT(judged(fails_after_wins(3), {on_lottery(0, Method::exhaustive)}).reason, HasSubstr("exactly 1/8"));
  Case no_bonus = on_lottery(0, Method::exhaustive, 7);
  apply({.c = 0}, no_bonus);
  EXPECT_THAT(judged("lemma-f.1-lower", {no_bonus}).reason,
              HasSubstr(to_text(exact_law(no_bonus.mdp, no_bonus.settings).optimism_fails)));
  EXPECT_REFUSED(judged("eq-4", {on_lottery(0, Method::exhaustive, 40)}), "too many sample paths");
}

TEST(Verdict, OnAMeanIsExactOrByEmpiricalBernstein) {
  const auto mean_of_coin = [](const Real& bound, const Case& on) {
    return judged({.check = [=](const Path& path, Judge& judge) { judge.mean_at_most(wins(path, 1), bound, 1); }},
                  {on});
  };
  EXPECT_EQ(mean_of_coin(q("1/2"), on_lottery(0, Method::exhaustive)).verdict, holds);
  EXPECT_EQ(mean_of_coin(pow(sqrt(Real(2)), -2), on_lottery(0, Method::exhaustive)).verdict, undecided);
  const Result just_below = mean_of_coin(q("0.4999999"), on_lottery(0, Method::exhaustive));
  EXPECT_EQ(just_below.verdict, refuted);
  EXPECT_EQ(std::get<Case>(*just_below.counterexample->on).method, Method::exhaustive);
  EXPECT_EQ(mean_of_coin(q("0.7"), on_lottery(1000)).verdict, holds);
  EXPECT_EQ(mean_of_coin(q("0.52"), on_lottery(1000)).verdict, undecided);
  EXPECT_EQ(mean_of_coin(q("0.3"), on_lottery(1000)).verdict, refuted);
}

TEST(Counterexample, IsShrunkToTheSmallestModelThatCanFail) {
  Case wide{"wide", model("random:H=3,S=3,A=2,seed=2"), {.agents = 3, .episodes = 3000}, Method::sampled, 30};
  apply({.c = q("0.001")}, wide);
  const Result result = judged("lemma-f.1-lower", {wide});
  ASSERT_EQ(result.verdict, refuted);
  EXPECT_EQ(model(result.counterexample->model()).shape, (Shape{2, 2, 1}));
  EXPECT_EQ(std::get<Case>(*result.counterexample->on).settings.agents, 1);
  EXPECT_THAT(result.counterexample->what, HasSubstr("confirmed exactly"));
}

TEST(Counterexample, OfALargeModelIsShrunkByHalves) {
  const Case wide{"wide", model("riverswim:H=400,S=9"), {.episodes = 3}, Method::exact, 1};
  EXPECT_EQ(model(judged("eq-43", {wide}).counterexample->model()).shape, (Shape{1, 1, 1}));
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
  EXPECT_EQ(discounted(any_model(report.results[0].counterexample->model())).shape, (Shape{1, 1, 1}));
  EXPECT_EQ(report.results[1].counterexample->point, (Point{1, 700}));
}

TEST(Search, ClimbsPastTheCasesItWasGiven) {
  const Claim peak{.id = "peak", .body = for_all({{"x", 0, 1'000'000}}, [](Judge& judge, Count x) {
                                   judge.at_most(1'000'000 - std::abs(x - 654'321), 1'000'000);
                                 })};
  Docket docket{.claims = select(catalogue(), {"eq-58"}),
                .cases = {Case{"start", model("riverswim:H=4,S=3"), {.episodes = 1}, Method::exact, 1}}};
  docket.claims.push_back(peak);
  const Report plain = check(docket);
  docket.search = true;
  const Report searched = check(docket);
  for (const int i : {0, 1}) {
    EXPECT_LT(plain.results[i].tightest->ratio, 1);
    EXPECT_EQ(searched.results[i].tightest->ratio, 1);
  }
  EXPECT_EQ(searched.results[1].worst_case->point, Point{654321});
}

TEST(Search, ClimbsInRationalsOnABoundThatCanBeAttained) {
  Docket docket{.claims = select(catalogue(), {"rfq-unrolled"}),
                .cases = cases_on(discounted_model("random:S=2,A=2,seed=1", q("1/2")),
                                  {.agents = 3, .method = Method::exact, .samples = 100})};
  const double plain = check(docket).results[0].tightest->ratio;
  docket.search = true;
  const Tightest searched = check(docket).results[0].tightest.value();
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
  Docket docket{.claims = select(catalogue(), {"lemma-f.1*", "regret-gaps", "x3-regret", "eq-75"}),
                .cases = {on_lottery(100), on_lottery(0, Method::exhaustive)},
                .seed = 5};
  std::atomic<Count> heard = 0;
  const std::string whole = to_table(check(docket, [&](Count, Count) { ++heard; }));
  EXPECT_EQ(heard, 18);
  with_jobs(1, [&] { EXPECT_EQ(to_table(check(docket)), whole); });
  EXPECT_EQ(
      to_table(merge_shards(docket, {check_shard(docket, 2, 3), check_shard(docket, 0, 3), check_shard(docket, 1, 3)})),
      whole);
  EXPECT_REFUSED(merge_shards(docket, {check_shard(docket, 0, 2)}), "do not add up");
  EXPECT_REFUSED(merge_shards(docket, {"[[0, 1]]"}), "damaged");
  docket.only_point = {1, 2};
  EXPECT_REFUSED(check(docket), "a point of 1 numbers");
}

std::map<std::string, Verdict> on_trace(const Lines& lines) {
  std::istringstream stream(text_of(lines));
  trace::Reader reader(stream, "trace");
  std::vector<Claim> on_runs = catalogue();
  std::erase_if(on_runs, [](const Claim& claim) { return std::holds_alternative<OnPoints>(claim.body); });
  std::map<std::string, Verdict> verdicts;
  for (const Result& result : check({.claims = on_runs, .cases = {read_case(reader)}}).results) {
    verdicts[result.claim.id] = result.verdict;
    if (result.claim.expected == holds && (result.verdict == refuted || result.verdict == violated))
      verdicts["any"] = result.verdict;
  }
  return verdicts;
}

TEST(RecordedCase, OfAnHonestLearnerBreaksNothing) {
  for (const Outsider& honest : {Outsider{.c = 2},
                                 {.c = 2, .rounds = 70, .early_last_round = true, .counts = true, .logs_v = false},
                                 {.c = 2, .rounds = 60, .q_every = 2},
                                 {.c = 2, .uneven = true, .adversarial_starts = true},
                                 {.algorithm = "fedq-bernstein", .c = 2, .last_row = true}}) {
    const auto verdicts = on_trace(honest.trace());
    EXPECT_FALSE(verdicts.contains("any"));
    EXPECT_EQ(verdicts.at(honest.algorithm == "fedq-bernstein" ? "lemma-f.2" : "lemma-f.1-lower"),
              honest.uneven ? vacuous : holds);
    EXPECT_EQ(verdicts.at("eq-4"), holds);
    EXPECT_EQ(verdicts.at("x2-rounds"), holds);
  }
  EXPECT_EQ(on_trace(Outsider{.algorithm = "ucb-hoeffding", .agents = 1}.trace()).at("eq-4"), vacuous);
  EXPECT_EQ(on_trace(Outsider{.logs_v = false, .q_every = 1000}.trace()).at("lemma-f.1-lower"), vacuous);
  EXPECT_EQ(on_trace(Outsider{.c = 2, .q_every = 3}.trace()).at("lemma-f.1-lower"), undecided);
  EXPECT_FALSE(on_trace(RobustOutsider{}.trace()).contains("any"));
  EXPECT_EQ(on_trace(RobustOutsider{}.trace()).at("rfq-bounded"), holds);
}

TEST(RecordedCase, OfAVariantIsJudgedOnItsOwnTables) {
  Lines timid = Outsider{.c = 0.001}.trace();
  timid[0].update({{"algorithm", "my-variant"}, {"c", 2}, {"t0", 1'000'000}});
  EXPECT_EQ(on_trace(timid).at("lemma-f.1-lower"), violated);
  EXPECT_EQ(on_trace(timid).at("q-range"), vacuous);
  EXPECT_EQ(on_trace(timid).at("lemma-e.1a"), vacuous);
  EXPECT_EQ(on_trace(Outsider{.fault = Fault::threshold_rounded_up}.trace()).at("eq-4"), refuted);
  EXPECT_EQ(on_trace(Outsider{.rounds = 700, .fault = Fault::round_every_episode}.trace()).at("trigger-growth"),
            refuted);
  EXPECT_EQ(on_trace(RobustOutsider{.fault = RobustFault::plain_mean}.trace()).at("rfq-median-range"), refuted);

  Lines idle = Outsider{.rounds = 1}.trace();
  idle[1]["episodes"] = Json::parse("[[], [], []]");
  EXPECT_REFUSED(on_trace(idle), "no episode");
  Lines frozen = RobustOutsider{}.trace();
  frozen[0]["alpha"] = 0;
  EXPECT_REFUSED(on_trace(frozen), "alpha = 0");
}

TEST(RecordedCase, WithAnotherRateIsNotJudgedByThePapersWeights) {
  for (const char* name : {"fedq-hoeffding", "mine"}) {
    Lines lines = Outsider{.c = 2}.trace();
    Lines other = Outsider{.c = 2, .fault = Fault::rate_one_over_t}.trace();
    lines[0]["algorithm"] = other[0]["algorithm"] = name;
    for (const char* id : {"lemma-e.2c", "eq-32", "eq-34", "eq-40"}) {
      EXPECT_EQ(on_trace(lines).at(id), holds);
      EXPECT_EQ(on_trace(other).at(id), vacuous);
    }
  }
}

TEST(RecordedCase, ThatIsNoRunOfItsModelGivesNoVerdict) {
  Lines infinite = Outsider{.rounds = 9}.trace();
  infinite[4]["q"][0][0][0] = "inf";
  for (const Lines& lines :
       {Outsider{.model = "riverswim:H=2,S=4", .rounds = 9, .fault = Fault::impossible_move}.trace(),
        Outsider{.fault = Fault::shared_stream}.trace(), RobustOutsider{.fault = RobustFault::transposed}.trace(),
        infinite}) {
    EXPECT_THAT(on_trace(lines), ::testing::Each(::testing::Pair(::testing::_, ::testing::AnyOf(vacuous, undecided))));
  }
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
}  // namespace fedq::test
