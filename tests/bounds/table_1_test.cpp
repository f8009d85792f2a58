#include "fedq/catalogue.hpp"
#include "fedq/claims/ladder.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

using namespace claims;

/// FedQ with a fault, and with the parameters that any order of Table 1 reads.
std::vector<AnyCase> faulty_ladder(const Variant& fault, std::initializer_list<Count> lengths) {
  AlgorithmEntry entry = *Algorithm().operator->();
  entry.own = Algorithm(Algorithm::byzan_ucbvi)->own;
  return ladder({"faulty", "T"}, lengths, [&](Count episodes) {
    return Case{.mdp = model(R"({"horizon": 1, "rewards": [[0, 1]], "transitions": [[[1], [1]]]})"),
                .settings = {.algorithm = entry, .episodes = episodes, .variant = fault},
                .paths = 1};
  });
}

void expect_outgrown(const std::string& pattern, const std::vector<AnyCase>& cases) {
  std::vector<Claim> claims = select(catalogue(), {pattern});
  for (Claim& claim : claims) std::get<OnAnyRuns>(claim.body).hypotheses.clear();
  for (const Result& result : check({.claims = claims, .cases = cases}).results)
    EXPECT_EQ(result.verdict, Verdict::outgrown) << result.claim.id;
}

TEST(Table1, CatchesALearnerThatNeverExplores) {
  expect_outgrown("table-1-*-regret", faulty_ladder({.cumulative_bonus = [](const BonusInput&) { return Real(5); }},
                                                    {1'000'000, 1'000'000'000, 1'000'000'000'000}));
}

TEST(Table1, CatchesALearnerWhoseRoundsAreTooShort) {
  const auto cube_root = [](const Situation& at) { return 1 + static_cast<Count>(std::cbrt(at.visits)); };
  expect_outgrown("table-1-*-rounds", faulty_ladder({.trigger = cube_root}, {1000, 30'000, 1'000'000}));
}

/// The cases on which a claim with these hypotheses is judged, among those whose names contain `part`.
int cases_judged(std::vector<Hypothesis<Path>> hypotheses, std::string_view part, const Overrides& overrides = {},
                 bool waive = false) {
  const auto played = [](const Path& path, Judge& judge) { judge.at_most(path.length(), path.episodes()); };
  CheckRequest request{
      .claims = {{.id = "mine", .body = OnPaths{.hypotheses = std::move(hypotheses), .check = played}}},
      .cases = standard_cases(Effort::quick, overrides),
      .only_path = 0,
      .waive = waive};
  std::erase_if(request.cases, [&](const AnyCase& any) { return any.name().find(part) == std::string::npos; });
  return static_cast<int>(check(request).results.at(0).findings.size());
}

TEST(ReservedCases, ServeOnlyClaimsThatAskForTheirLearnerOrAUserWhoNamesIt) {
  const Hypothesis<Path> plans{"a model", [](const Facts& f) { return f.learner.model_based; }, About::learner};
  const Hypothesis<Path> several{"M > 1", [](const Facts& f) { return f.parameters.agents > 1; }};
  EXPECT_EQ(cases_judged({}, "/sink/"), 0);
  EXPECT_EQ(cases_judged({several}, "/sink/"), 0);
  EXPECT_EQ(cases_judged({several, plans}, "/sink/"), 1);
  EXPECT_EQ(cases_judged({plans}, "/advantage/", {}, true), 0);
  EXPECT_EQ(cases_judged({}, "/sink/", {.algorithm = Algorithm(Algorithm::byzan_ucbvi)}), 1);
  EXPECT_EQ(cases_judged({plans}, "/sink/", {.c = 1}), 0);
}

TEST(ReservedCases, AreOpenToAnyClaimByName) {
  for (const char* name : {"byzan-sink-length/T=1e+09", "random:H=2,S=2,A=2,seed=1/sink/byzan-ucbvi/M=4/N=1e+12"})
    EXPECT_FALSE(standard_case(name).is_reserved) << name;
}

TEST(ReservedCases, LeaveAUsersOrderForFedQAlone) {
  const auto order = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    judge.constant(path.regret.value(), pow(f.H, 5) * f.S * f.A * (f.iota / f.min_gap.value() + f.M * sqrt(f.iota)));
  };
  CheckRequest request{.claims = {{.id = "mine", .kind = Kind::big_o, .body = OnPaths{.check = order}}},
                       .cases = standard_cases()};
  std::erase_if(request.cases, [](const AnyCase& any) { return !any.rung; });
  EXPECT_EQ(check(request).results.at(0).verdict, Verdict::holds);
}

// Theorem 2 at (5, 3, 2), M = 10 and 1e7 episodes each, worked apart from this code.
TEST(AdvantageRounds, HaveTheBoundThatWasWorkedOut) {
  Path path = sample_path(Case{.mdp = model("random:H=5,S=3,A=2,seed=1"),
                               .settings = {.algorithm = Algorithm::fedq_advantage, .agents = 10, .episodes = 10},
                               .paths = 1},
                          0, 0);
  path.rounds.back().total_episodes = 100'000'000;
  EXPECT_NEAR(evaluate(*select(catalogue(), {"advantage-rounds"}).at(0).on_runs(), path).tightest.value().right,
              106'180, 1);
}

}  // namespace
}  // namespace fedq::test
