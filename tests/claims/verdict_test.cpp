#include "claims/lottery.hpp"
#include "fedq/claims/statistics.hpp"
#include "fedq/episodic/exhaustive.hpp"

namespace fedq::test::judging {
namespace {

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

TEST(Verdict, IsNotAPassOnAProbabilityWhereEveryBoundWasTrivial) {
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
  EXPECT_EQ(case_of(*just_below.counterexample).method, Method::exhaustive);
  EXPECT_EQ(mean_of_coin(q("0.7"), on_lottery(1000)).verdict, holds);
  EXPECT_EQ(mean_of_coin(q("0.52"), on_lottery(1000)).verdict, undecided);
  EXPECT_EQ(mean_of_coin(q("0.3"), on_lottery(1000)).verdict, refuted);
}

}  // namespace
}  // namespace fedq::test::judging
