#include "fedq/catalogue.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "fedq/catalogue/constants.hpp"
#include "fedq/catalogue/curves.hpp"
#include "fedq/catalogue/least_c.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

using namespace claims;

bool holds_with(const Result& result, std::string_view bonus) {
  return std::ranges::any_of(result.findings, [&](const Finding& finding) {
    return finding.verdict == Verdict::holds && finding.case_name.find(bonus) != std::string::npos;
  });
}

// After a change of sampler or of cases, refresh the pins with:
//   build/fedq check --json | jq '.claims | map({(.id): .tightest}) | add' > tests/tightest.json
TEST(DefaultRun, GivesEveryExpectedVerdictAndThePinnedRatios) {
  const Report report = check({.claims = catalogue(), .cases = standard_cases()});
  const auto pinned = nlohmann::json::parse(std::ifstream(FEDQ_SOURCE_DIR "/tests/tightest.json"));
  EXPECT_EQ(pinned.size(), report.results.size());
  const std::set<std::string> for_one_bonus{"eq-11", "eq-12",           "eq-16",           "eq-17",    "eq-18",
                                            "eq-19", "lemma-f.1-lower", "lemma-f.1-upper", "lemma-f.2"};
  for (const Result& result : report.results) {
    SCOPED_TRACE(result.claim.id);
    EXPECT_EQ(result.verdict, result.claim.expected) << result.reason;
    const auto& pin = pinned.at(result.claim.id);
    ASSERT_EQ(result.tightest.has_value(), !pin.is_null());
    EXPECT_TRUE(!result.tightest || !result.tightest->sides.left.empty()) << "its sides have no names";
    EXPECT_TRUE(pin.is_null() ||
                std::abs(result.tightest->ratio - pin.get<double>()) <= 1e-6 * std::abs(pin.get<double>()));
    if (result.claim.expected != Verdict::holds) continue;
    EXPECT_EQ(result.reason, "");  // no probability was settled only in its sure form
    const bool is_for_one_learner =
        for_one_bonus.contains(result.claim.id) ||
        std::ranges::any_of(std::array{"table-1-*", "advantage-*", "byzan-*", "ucbvi-code-*"},
                            [&](const char* pattern) { return matches(pattern, result.claim); });
    if (result.claim.is_on(Path::kind) && !is_for_one_learner) {
      EXPECT_TRUE(holds_with(result, "hoeffding") && holds_with(result, "bernstein"));
    }
  }
}

Claim claim_called(const std::string& id) { return select(catalogue(), {id}).at(0); }

/// The built-in cases whose names contain `part`.
std::vector<AnyCase> cases_with(std::string_view part) {
  std::vector<AnyCase> cases = standard_cases();
  std::erase_if(cases, [&](const AnyCase& any) { return any.rung || any.name().find(part) == std::string::npos; });
  return cases;
}

TEST(BuiltInCases, AllowNoClaimToFailMoreThanOneTimeInTen) {
  const std::vector<Claim>& claims = catalogue();
  for (const AnyCase& any : standard_cases(Effort::full)) {
    const Rational delta =
        any.get<Case>() != nullptr ? any.get<Case>()->settings.delta : any.get<RobustCase>()->settings.delta;
    for (const Claim& claim : claims)
      EXPECT_TRUE(!is_judged_on(claim, any) || claim.on_runs()->deltas * delta <= q("1/10"))
          << claim.id << " on " << any.name();
  }
}

TEST(BuiltInCases, LeaveTheSupportLongEnoughForTriggersOfTheSecondType) {
  const std::vector<AnyCase> cases = cases_with("off-support");
  ASSERT_EQ(cases.size(), 2);
  for (const AnyCase& any : cases) {
    Path path = sample_path(*any.get<Case>(), 0, 0);
    auto facts = std::make_shared<Facts>(*path.facts);
    std::ranges::fill(facts->gap, 0);  // so that only P* = 0 makes a trigger of this type
    path.facts = facts;
    const Judgement judgement = evaluate(*claim_called("type-2").on_runs(), path);
    EXPECT_TRUE(judgement.nontrivial && !judgement.failure) << any.name();
    EXPECT_EQ(judgement.tightest.value().place.state, 1);
  }
}

TEST(BuiltInCases, SettleLemmas52And54AtThreeSteps) {
  const Report report =
      check({.claims = select(catalogue(), {"lemma-5.2", "lemma-5.4?"}), .cases = cases_with("gap:H=3")});
  for (const Result& result : report.results) {
    EXPECT_EQ(result.reason, "") << result.claim.id;
    EXPECT_TRUE(holds_with(result, "hoeffding") && holds_with(result, "bernstein")) << result.claim.id;
  }
}

TEST(Schedules, AreJudgedByTheorem31AndNotByTheorem33) {
  for (const char* part : {"starts=adversarial", "speeds="}) {
    const Report report = check({.claims = select(catalogue(), {"thm-3.[13]"}), .cases = cases_with(part)});
    EXPECT_EQ(report.results.at(0).cases, 4);
    EXPECT_EQ(report.results.at(0).verdict, Verdict::holds);
    EXPECT_THAT(report.results.at(1).findings, ::testing::IsEmpty());
  }
}

TEST(Schedules, ArePlayedAndStatedInTheFacts) {
  Case made{.mdp = model("random:H=2,S=2,A=2,seed=1"), .settings = {.episodes = 5000}, .paths = 1};
  apply({.starts = StartRule::adversarial, .speeds = {1, 9}}, made);
  const Path path = sample_path(made, 0, 0);
  EXPECT_FALSE(path.facts->synchronised);
  EXPECT_EQ(path.facts->starts, StartRule::adversarial);
  std::array<Count, 2> visits{};
  for (const Visits& some : path.all_visits) visits.at(some.agent) += some.count;
  EXPECT_GT(visits[1], 5 * visits[0]);
  for (const Round& round : path.rounds) EXPECT_EQ(std::ranges::count(path.blocks_of(round), 0, &Block::step), 1);

  made.settings.agents = 3;
  EXPECT_EQ(open_source(made, {})->subject().get<Case>()->speeds, (std::vector{1, 9, 1}));
  EXPECT_REFUSED(apply({.agents = 3, .speeds = {1, 9}}, made), "one positive speed");
  made.method = Method::exhaustive;
  EXPECT_REFUSED(open_source(made, {}), "only random `starts`");
}

TEST(Schedules, AreKeptInACounterexampleOnlyIfItNeedsThem) {
  const Case made{.mdp = model("random:H=2,S=2,A=2,seed=1"),
                  .settings = {.agents = 2, .episodes = 50},
                  .paths = 2,
                  .starts = StartRule::adversarial,
                  .speeds = {1, 9}};
  const auto even = [](const Path& path, Judge& judge) { judge.equal(path.rounds.front().episodes, path.facts->M); };
  const Claim claim{"even", "", "In the first round each agent plays once.", Kind::sure, OnPaths{.check = even}};
  const Report report = check({.claims = {claim}, .cases = {made}});
  const Case& shrunk = *report.results.at(0).counterexample.value().on.value().get<Case>();
  EXPECT_EQ(shrunk.starts, StartRule::random);
  EXPECT_EQ(shrunk.speeds, made.speeds);
}

// For fair coins, in doubles: the chance that |Y| ever passes the bound, with and without sigma^2 / 2^m in it.
TEST(Freedman, UsesTheFloorOnTheVariance) {
  constexpr int steps = 200;
  const auto chance = [](double floor) {
    const double confidence = std::log(2 / 0.99);
    std::vector<double> inside(steps + 1);
    inside[0] = 1;
    double crossed = 0;
    for (int step = 1; step <= steps; ++step) {
      const double radius = std::sqrt(8 * std::max(step / 4.0, floor) * confidence) + 2 * confidence / 3;
      for (int ones = step; ones >= 0; --ones) {
        inside[ones] = (inside[ones] + (ones > 0 ? inside[ones - 1] : 0)) / 2;
        if (std::abs(ones - step / 2.0) > radius) crossed += std::exchange(inside[ones], 0);
      }
    }
    return crossed;
  };
  const double judged = evaluate(*claim_called("lemma-d.1").on_points(), {2, steps, 1, 99, 1}).tightest.value().left;
  EXPECT_NEAR(judged, chance(steps / 8.0), 1e-12);
  EXPECT_LT(judged, 0.9 * chance(0));
}

TEST(Hypotheses, ReadWhatALearnerDeclaresAndNotItsName) {
  const auto is_met = [](const Claim& claim, const Facts& facts) {
    return std::ranges::all_of(claim.on_runs()->hypotheses, [&](const auto& needs) { return needs.is_met(facts); });
  };
  for (const auto& [name, id] : {std::pair{"fedq-hoeffding", "eq-1[123]"}, {"fedq-bernstein", "eq-1[389]"}}) {
    AlgorithmEntry renamed = *Algorithm(name).operator->();
    renamed.name = "another";
    Facts facts(model(lottery), resolve(model(lottery).shape, {.algorithm = renamed}), Precision::exact);
    for (const bool follows_the_rate : {true, false}) {
      facts.learner.paper_rate = follows_the_rate;
      for (const Claim& claim : select(catalogue(), {id, "q-unrolled"}))
        EXPECT_EQ(is_met(claim, facts), follows_the_rate) << claim.id;
    }
  }
}

TEST(FullEffort, OnlyAddsCasesAndPaths) {
  const auto quick = standard_cases();
  const auto full = standard_cases(Effort::full);
  ASSERT_GT(full.size(), quick.size());
  std::set<std::string> names;
  for (const AnyCase& any : full) names.insert(any.name());
  EXPECT_EQ(names.size(), full.size());
  EXPECT_EQ(full[0].get<Case>()->paths, 8 * quick[0].get<Case>()->paths);
}

TEST(Constants, OfOptimismPeakBelowTwoThirds) {
  const std::array expected{0.0, 0.552, 0.634, 0.652, 0.654};
  for (int horizon = 1; horizon <= 5; ++horizon)
    EXPECT_NEAR(to_double(proved_c(horizon)), expected.at(horizon - 1), 5e-4);
  for (int horizon = 1; horizon <= 200; ++horizon) EXPECT_TRUE(certainly(proved_c(horizon) < q("0.6538")));
}

Facts facts_of(const std::string& name, const Settings& settings, bool waived = false) {
  Facts facts(model(name), resolve(model(name).shape, settings), Precision::screening);
  facts.tuning_waived = waived;
  return facts;
}

TEST(Constants, AreThoseWorkedByHand) {
  const Facts facts = facts_of("gap:H=2,S=2,A=2,gap=1/10", {.agents = 10, .episodes = 10'000'000, .c = 2});
  const Constants constants(facts);
  EXPECT_NEAR(to_double(constants.c0), 288, 1e-9);
  EXPECT_NEAR(to_double(constants.i1), 3.5e5, 5e3);
  EXPECT_NEAR(to_double(constants.c_epsilon(1)), 3.0e6, 5e4);
  EXPECT_NEAR(to_double(constants.c_min), 2.1e8, 5e6);
  EXPECT_NEAR(to_double(constants.clipped_bound(q("1/10"))), 0.88e7, 5e5);
  EXPECT_NEAR(to_double(most_rounds(facts)), 7230, 1);
  EXPECT_EQ(most_triggers(resolve({1, 1, 1}, {}), 9), 7);  // from 0, 1, 2, 3, 4, 6 and 9
}

TEST(Constants, AreNotLoosenedByAUsersTuningThatIsProved) {
  const auto lambda = [](const Settings& settings, bool waived) {
    return to_double(Constants(facts_of(lottery, settings, waived)).lambda);
  };
  EXPECT_EQ(lambda({.c = 2}, true), lambda({.c = 2}, false));
  EXPECT_GT(lambda({.c = 2, .iota = 1}, true), lambda({.c = 2, .iota = 1}, false));
}

TEST(Constants, MakeLemma41FollowFromX3) {
  for (const int horizon : {1, 2, 3, 9, 60}) {
    for (const std::string_view algorithm : {Algorithm::fedq_hoeffding, Algorithm::fedq_bernstein}) {
      for (const char* c : {"0.01", "0.6667", "50"}) {
        const Constants constants(
            facts_of(fmt::format("riverswim:S=2,H={}", horizon), {.algorithm = algorithm, .c = q(c), .iota = 1}, true));
        for (const Rational& epsilon : {q("1e-9"), Rational(horizon)}) {
          EXPECT_TRUE(certainly(constants.clipped_bound(epsilon) <= epsilon * constants.c_epsilon(epsilon)))
              << horizon << ' ' << c;
        }
      }
    }
  }
}

TEST(Errata, HaveTheValuesThatTheDocsGive) {
  const auto at = [](const std::string& id, const Point& point) {
    return evaluate(std::get<OnPoints>(select(catalogue(), {id}).at(0).body), point).tightest.value();
  };
  EXPECT_DOUBLE_EQ(at("lemma-d.2b", {20, 80, 37}).left, to_double(power(q("19/20"), 20) + power(q("19/20"), 79)));
  EXPECT_EQ(at("lemma-e.2e-unguarded", {1, 3, 16}).left, 2.75);
  const Case one_arm{"",
                     model(R"({"horizon": 1, "rewards": [[0]], "transitions": [[[1]]]})"),
                     {.episodes = 2, .c = 2, .iota = 1},
                     Method::exact,
                     1};
  const Path path = sample_path(one_arm, 0, 0);
  EXPECT_EQ(to_text(path.error(path.blocks[1])), "2");
}

TEST(Experiments, ClassifyEveryRoundAndReachAllFourTypes) {
  const EpisodicMdp mdp = model(
      R"({"horizon": 2, "rewards": [[[1, 0], [1, 0]], [[1, 0], ["1/64", 0]]], "transitions": [[[0.5, 0.5], [0.5, 0.5]], [[0.5, 0.5], [0.5, 0.5]]]})");
  const experiments::Curve curve =
      experiments::run_curves(mdp, {.agents = 8, .episodes = limits::episodes}, {1e15}, 0, 1, true).at(0);
  double total = 0;
  for (int type = 1; type <= 4; ++type) {
    EXPECT_GT(curve.rounds_by_type.at(type)[0], 0) << type;
    total += curve.rounds_by_type.at(type)[0];
  }
  EXPECT_EQ(total, std::ceil(curve.rounds[0]));
}

TEST(Experiments, SummariseAsWorkedOnPaper) {
  EXPECT_DOUBLE_EQ(quantile({5, 1, 3}, 0.1), 1.4);
  EXPECT_THAT(experiments::log_grid(1, 100, 3), ElementsAre(1, 10, 100));
  EXPECT_NEAR(experiments::fit_to_logarithm({1, std::exp(1), std::exp(3)}, {2, 5, 11}).slope, 3, 1e-12);
  EXPECT_NEAR(experiments::limiting_slope(5), 30.50, 0.005);
}

TEST(Experiments, FindALeastCAboveZeroAndBelowTheProvedOne) {
  const Settings settings{.episodes = 300, .delta = q("1/10")};
  const Rational least = experiments::least_optimistic_c(model("coin-toss:H=2"), settings, 0);
  EXPECT_GT(least, q("0.01"));
  EXPECT_TRUE(certainly(least < proved_c(2)));
}

}  // namespace
}  // namespace fedq::test
