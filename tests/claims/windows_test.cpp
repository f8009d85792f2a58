#include <filesystem>
#include <fstream>
#include <set>

#include "claims/lottery.hpp"
#include "claims/path_check.hpp"
#include "fedq/catalogue/weights.hpp"
#include "fedq/claims/failing_run.hpp"
#include "support/outsider.hpp"

namespace fedq::test::judging {
namespace {

const Windows tiny_windows{.first = 3, .later = 5};

std::vector<Claim> claims_that_stream() {
  std::vector<Claim> chosen = catalogue();
  std::erase_if(chosen, [](const Claim& claim) {
    return claim.on_runs() == nullptr || !claim.on_runs()->streams() || claim.on_runs()->reads == Reads::start;
  });
  return chosen;
}

void expect_close(double parted, double whole) { EXPECT_NEAR(parted, whole, 1e-7 * std::abs(whole)); }

void expect_the_same(const Judgement& parted, const Judgement& whole) {
  EXPECT_EQ(parted.truth(), whole.truth());
  EXPECT_EQ(std::tie(parted.nontrivial, parted.screened, parted.skipped, parted.partial),
            std::tie(whole.nontrivial, whole.screened, whole.skipped, whole.partial));
  expect_close(parted.tightest ? parted.tightest->ratio : -1, whole.tightest ? whole.tightest->ratio : -1);
  expect_close(parted.constant ? parted.constant->ratio : -1, whole.constant ? whole.constant->ratio : -1);
  expect_close(parted.mean ? to_double(parted.mean->left) : -1, whole.mean ? to_double(whole.mean->left) : -1);
}

/// Judges the first path in tiny windows and whole, and adds the claims that compared something to `bitten`.
void expect_the_same_in_windows(const AnyCase& whole, const AnyCase& parted, std::set<std::string>& bitten) {
  const auto source = parted.open({.paths = 1});
  std::vector<Claim> chosen = claims_that_stream();
  std::erase_if(chosen, [&](const Claim& claim) {
    return !claim.is_on(whole.kind()) || first_unmet(*claim.on_runs(), source->facts(), false) != nullptr;
  });
  std::vector<const OnAnyRuns*> bodies(chosen.size());
  std::ranges::transform(chosen, bodies.begin(), &Claim::on_runs);
  const PathPointer path = whole.open({.paths = 1})->path(0, {});
  const Count later = std::max(tiny_windows.later, path->length() / 20);  // a long path still has dozens
  const PathCheck windows({.windows = {tiny_windows.first, later}}, *source, 0, bodies);
  for (const Claim& claim : chosen) {
    SCOPED_TRACE(claim.id + " on " + whole.name());
    const OnAnyRuns& body = *claim.on_runs();
    const Judgement expected = evaluate(body, *path);
    expect_the_same(windows.screen(body), expected);
    if (body.given.occurred && (!body.given.is_seen || body.given.is_seen(source->facts()))) {
      EXPECT_EQ(body.given.occurred(windows.path(body)), body.given.occurred(*path));
    }
    const bool has_compared = expected.nontrivial || expected.constant || expected.failure;
    if (has_compared && !windows.path(body).is_whole()) bitten.insert(claim.id);
  }
}

TEST(Windows, GiveEveryClaimThatStreamsTheFindingsOfTheWholePath) {
  std::set<std::string> bitten;
  for (const AnyCase& on : standard_cases()) {
    if (!on.rung || on.name().ends_with("-length/T=1e+09")) expect_the_same_in_windows(on, on, bitten);
  }
  for (const Claim& claim : claims_that_stream()) EXPECT_TRUE(bitten.contains(claim.id)) << claim.id;
}

TEST(Windows, AreAllThatTheCatalogueNeedsOutsideRationals) {
  for (const Claim& claim : catalogue()) {
    if (claim.on_runs() == nullptr || claim.on_runs()->streams()) continue;
    EXPECT_THAT(conditions_of(claim), ::testing::Contains(HasSubstr("rationals"))) << claim.id;
  }
}

TEST(Windows, OfATraceGiveTheFindingsOfTheWholeTrace) {
  const std::string file = ::testing::TempDir() + "windows.jsonl";
  for (const Outsider& learner : {Outsider{.c = 2, .rounds = 70, .early_last_round = true},
                                  {.c = 2, .rounds = 60, .q_every = 2},
                                  {.c = 2, .uneven = true},
                                  {.algorithm = "fedq-bernstein", .c = 2},
                                  {.c = 0.001},
                                  {.fault = Fault::threshold_rounded_up},
                                  {.rounds = 700, .fault = Fault::round_every_episode}}) {
    std::ofstream(file) << text_of(learner.trace());
    const RecordedCase parted = read_case(file, screening_margin, nullptr, tiny_windows);
    EXPECT_EQ(parted.long_file, file);
    std::set<std::string> bitten;
    expect_the_same_in_windows(read_case(file), parted, bitten);
    EXPECT_TRUE(bitten.contains("eq-4"));
  }
  const RecordedCase stale = read_case(file, screening_margin, nullptr, tiny_windows);
  EXPECT_EQ(
      judged({.check = [](const Path& path, Judge& judge) { judge.equal(path.rounds.size(), 700); }}, {stale}).verdict,
      holds);
  EXPECT_FALSE(failing_run({}, {.on = stale, .failing_path = 0}));
  std::ofstream(file) << text_of(Outsider{.rounds = 9}.trace());
  EXPECT_REFUSED(judged("eq-4", {stale}), "changed while it was judged");
  std::filesystem::remove(file);
}

Result in_windows(const Claim& claim, const AnyCase& on) {
  return check({.claims = {claim}, .cases = {on}, .windows = tiny_windows}).results.at(0);
}

TEST(Windows, LetALateFailureBeConfirmedAndShrunk) {
  const auto few_rounds = [](const Path& path, Judge& judge) {
    for (const Round& round : path.rounds) judge.at(round).at_most(++judge.running<Count>("rounds"), 11);
  };
  const Result result =
      in_windows(streamed({.id = "mine", .body = OnPaths{.check = few_rounds}}), on_lottery(2, Method::sampled, 500));
  ASSERT_EQ(result.verdict, refuted);
  EXPECT_THAT(result.counterexample->what, HasSubstr("12 <= 11 is false (round 12), confirmed exactly"));
  EXPECT_EQ(case_of(*result.counterexample).settings.episodes, 12);
}

TEST(Windows, LetAnOverlapBeResolvedInFinerNumbers) {
  const auto hair = [](const Path& path, Judge& judge) {
    for (const Block& block : path.blocks)
      judge.at(block).at_most(block.q_after, block.q_after + fraction(1, 1'000'000'000'000));
  };
  EXPECT_EQ(
      in_windows(streamed({.id = "mine", .body = OnPaths{.check = hair}}), on_lottery(1, Method::sampled, 50)).verdict,
      holds);
}

TEST(Windows, AreNotShownToAClaimThatDidNotAskForThem) {
  const auto is_whole = [](const Path& path, Judge& judge) { judge.equal(path.is_whole(), true); };
  const Case on = on_lottery(1, Method::sampled, 50);
  EXPECT_EQ(in_windows({.id = "mine", .body = OnPaths{.check = is_whole}}, on).verdict, holds);
  const Event<Path> own{"an event of the whole path", [](const Path&) { return Truth::yes; }};
  EXPECT_EQ(in_windows(streamed({.id = "mine", .body = OnPaths{.given = own, .check = is_whole}}), on).verdict, holds);
  EXPECT_REFUSED(streamed(select(catalogue(), {"eq-22"}).at(0)), "reads no path");
}

TEST(Windows, MakeAClaimOnTheStartSayHowFarItSaw) {
  CheckRequest request{.claims = select(catalogue(), {"eq-32"}), .cases = {on_lottery(1, Method::sampled, 5000)}};
  EXPECT_EQ(check(request).results.at(0).reason, "");
  request.windows.first = 200;
  const Result result = check(request).results.at(0);
  EXPECT_EQ(result.verdict, holds);
  EXPECT_EQ(result.reason, fmt::format("only in the first {} rounds", result.extent.rounds));
  EXPECT_THAT(result.extent.rounds, AllOf(::testing::Ge(67), ::testing::Le(100)));  // a round has 2 or 3 blocks
}

TEST(Windows, MayNotBeLeftOutOfARunningQuantity) {
  const auto late = [](const Path& path, Judge& judge) {
    if (path.ends_here) judge.at_most(path.shared<Unrolled>().noise.back(), 9);
  };
  EXPECT_THROW(in_windows(streamed({.id = "mine", .body = OnPaths{.check = late}}), on_lottery(1, Method::sampled, 50)),
               std::logic_error);
}

TEST(Windows, GetTheUsualLengthOfAModelThatIsTooLongToKeep) {
  const std::vector<AnyCase> cases =
      cases_on(model("grid:H=12,N=8"), {.algorithm = Algorithm(), .agents = 2, .method = Method::sampled});
  ASSERT_EQ(cases.size(), 2);
  const Case& parted = *cases[0].get<Case>();
  const Case& kept = *cases[1].get<Case>();
  EXPECT_EQ(parted.settings.episodes, 100'000);
  EXPECT_LT(kept.settings.episodes, 100'000);
  EXPECT_EQ(open_source(parted, {.paths = 1})->facts().solution, open_source(kept, {.paths = 1})->facts().solution);
  const Result streaming = judged("lemma-e.1a", cases);
  EXPECT_EQ(streaming.verdict, holds);
  EXPECT_GE(streaming.extent.reach, 100'000);
  const Result whole =
      judged({.check = [](const Path& path, Judge& judge) { judge.equal(path.is_complete, true); }}, cases);
  EXPECT_EQ(whole.verdict, holds);
  EXPECT_LT(whole.extent.reach, 100'000);
}

TEST(CasesOn, AHugeModelAreInRationalsOnlyOnRequest) {
  const Mdp huge = any_model("flat:H=1,S=1,A=200001,gap=1/2");
  const std::vector<AnyCase> cases = cases_on(huge, {.algorithm = Algorithm(), .agents = 1, .episodes = 1});
  ASSERT_EQ(cases.size(), 1);
  EXPECT_EQ(cases[0].get<Case>()->method, Method::sampled);
  EXPECT_EQ(cases_on(huge, {.episodes = 1, .method = Method::exact}).at(0).get<Case>()->method, Method::exact);
}

TEST(Ladders, AreNotClimbedByASlowLearnerThatIsCutOnTheLowestRung) {
  AlgorithmEntry entry = *Algorithm().operator->();
  entry.seconds_per_round = [](const Shape&, int) { return 1.5e-4; };
  const auto rungs = [&](const Variant& variant) {
    const auto cases = standard_cases(Effort::quick, {.algorithm = Algorithm(entry), .variant = variant});
    return std::ranges::count_if(cases, [](const AnyCase& on) { return on.rung && on.rung->name == "trap"; });
  };
  EXPECT_GE(rungs({}), 3);
  EXPECT_EQ(rungs({.trigger = [](const Situation&) -> Count { return 1; }}), 1);
}

TEST(Windows, DoNotTakeTheSolutionOfAnotherModel) {
  Case on = on_lottery(1);
  on.solved = solved(model("riverswim:H=4,S=3"));
  EXPECT_EQ(open_source(on, {})->facts().solution->q, solve(on.mdp).q);
}

TEST(Epochs, ThatAreTooManyAreRefusedWithAdviceThatWorks) {
  const auto opened = [](const char* discount, Count c1) {
    const Overrides chosen{.agents = 100, .method = Method::sampled, .samples = limits::episodes, .c1 = c1};
    return cases_on(load_mdp("forest", {.discount = q(discount)}).mdp, chosen).front().open({});
  };
  EXPECT_REFUSED(opened("0.99999", 1), "use `discount` 0.999 or less");
  EXPECT_REFUSED(opened("0.99999", 2), "use `c1` 1 and `discount` 0.999 or less");
  EXPECT_REFUSED(opened("0.999", 100), "use `c1` 1");
  EXPECT_GT(opened("0.999", 1)->paths, 0);
}

}  // namespace
}  // namespace fedq::test::judging
