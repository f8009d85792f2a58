#include <regex>

#include "fedq/episodic/own.hpp"
#include "fedq/report/sweep.hpp"
#include "report/course.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

using reports::RunRequest;

const std::string two_arms = "random:H=1,S=1,A=2";

/// The time of these tests, which only a Plodder and a slow attack move.
double& pretended_seconds() {
  static thread_local double seconds = 0;
  return seconds;
}

/// Ends a round after every episode, and takes a second over it.
class Plodder : public Learner<double> {
 public:
  Plodder(const EpisodicMdp& mdp, const Parameters& /*parameters*/)
      : policy_(mdp.shape.cells()), limits_(policy_.size(), 1) {}
  Broadcast broadcast() override { return {policy_, limits_}; }
  void learn(const Counts& /*counts*/) override { ++pretended_seconds(); }
  [[nodiscard]] const double& q(int /*triple*/) const override { return value_; }
  [[nodiscard]] const double& v(int /*cell*/) const override { return value_; }
  [[nodiscard]] Count numbers_sent() const override { return 1; }

 private:
  Policy policy_;
  std::vector<Count> limits_;
  double value_ = 1;
};

RunRequest plodding(std::optional<Count> episodes, Count paths = 1) {
  RunRequest run{.end = paths, .patience = {.seconds = 36'000, .trial = 1000, .clock = pretended_seconds}};
  run.overrides.algorithm = own_algorithm<Plodder>("plodder");
  run.overrides.episodes = episodes;
  return run;
}

/// The refusal, which must come before any output, or else all the output.
std::string outcome_of(const Mdp& mdp, const RunRequest& run, bool has_trace = false, bool has_csv = false) {
  std::string written;
  const trace::Sink write = [&](std::string_view text) { written += text; };
  const reports::Logs logs{write, has_trace ? write : trace::Sink(), has_csv ? write : trace::Sink()};
  const std::string message = refusal([&] { simulate(mdp, run, reports::Wording::table, logs); });
  EXPECT_EQ(written.empty(), message != "accepted");
  return written.empty() ? message : written;
}

Count advised(const std::string& message, const std::string& setting) {
  std::smatch found;
  if (!std::regex_search(message, found, std::regex('`' + setting + "` ([0-9e]+)"))) throw std::logic_error(message);
  return parse_count(found.str(1), 1, limits::steps);
}

TEST(Forecast, RefusesALongPathEarlyAndNamesLengthsThatFit) {
  const Mdp mdp = any_model(two_arms);
  const double start = pretended_seconds();
  const std::string message = outcome_of(mdp, plodding(360'000));
  EXPECT_THAT(message, HasSubstr("take about 4 days of one core"));
  EXPECT_LT(pretended_seconds() - start, 1100);
  EXPECT_THAT(outcome_of(mdp, plodding(advised(message, "episodes"))), HasSubstr("regret"));
  RunRequest stopped = plodding(360'000);
  stopped.most_rounds = advised(message, "max_rounds");
  EXPECT_GE(stopped.most_rounds, 5000);
  EXPECT_THAT(outcome_of(mdp, stopped), HasSubstr("regret"));
  EXPECT_THAT(outcome_of(mdp, plodding(40'000)), HasSubstr("about 11 hours"));
  EXPECT_THAT(outcome_of(mdp, plodding(31'536'000'000)), HasSubstr("about 1e+03 years"));
}

TEST(Forecast, LeavesARunWithinTheLimitAsItIs) {
  RunRequest run = plodding(30'000);
  const std::string watched = outcome_of(any_model(two_arms), run, false, true);
  run.patience = {};
  EXPECT_EQ(watched, outcome_of(any_model(two_arms), run, false, true));
}

TEST(Forecast, RefusesManyShortPathsBeforeItPrintsOne) {
  const std::string message = outcome_of(any_model(two_arms), plodding(1, 1'000'000));
  EXPECT_THAT(message, HasSubstr("12 days"));
  EXPECT_THAT(outcome_of(any_model(two_arms), plodding(1, advised(message, "paths"))), HasSubstr("regret"));
}

TEST(Forecast, RefusesALargeTraceOrCsvAndNamesALengthThatFits) {
  for (const bool has_trace : {false, true}) {
    RunRequest run = plodding(30'000);
    run.patience.seconds = reports::endless;
    run.patience.bytes = 400'000;
    const std::string message = outcome_of(any_model(two_arms), run, has_trace, !has_trace);
    EXPECT_THAT(message, HasSubstr("GB, past the limit"));
    run.most_rounds = advised(message, "max_rounds");
    EXPECT_THAT(outcome_of(any_model(two_arms), run, has_trace, !has_trace).size(),
                AllOf(::testing::Gt(40'000), ::testing::Lt(400'000)));
  }
}

TEST(Forecast, MeasuresRobustFedQWithinItsFirstEpoch) {
  RunRequest run{.patience = {.seconds = 3600, .trial = 100, .clock = pretended_seconds}};
  run.overrides.byzantine = 1;
  run.overrides.own_attack = robust::Attack("slow", [](const auto&, auto) { pretended_seconds() += 60; });
  const double start = pretended_seconds();
  EXPECT_THAT(outcome_of(discounted_model("random:S=10,A=2", q("1/2")), run), HasSubstr("or `discount`"));
  EXPECT_EQ(pretended_seconds() - start, 120);
}

TEST(Forecast, OfASweepNamesItsDearestPoint) {
  reports::SweepRequest request{.axis = {"episodes", {10, 1'000'000}}, .run = plodding(std::nullopt, 2)};
  const std::vector models{load_mdp(two_arms)};
  const std::string message = refusal([&] { sweep(models, request); });
  EXPECT_THAT(message, AllOf(::testing::StartsWith("this would take"), HasSubstr("\"episodes=1000000\"")));
  request.run.most_rounds = advised(message, "max_rounds");
  EXPECT_EQ(sweep(models, request).series.size(), 1);
}

TEST(Forecast, ShowsProgressThroughBothPassesOfATrace) {
  std::vector<double> shown;
  const trace::Sink drop = [](std::string_view) {};
  simulate(any_model(two_arms), plodding(2000), reports::Wording::table,
           {.results = drop, .trace = drop, .progress = [&](Count done, Count all) {
              shown.push_back(static_cast<double>(done) / static_cast<double>(all));
            }});
  ASSERT_GT(shown.size(), 100);
  EXPECT_TRUE(std::ranges::is_sorted(shown));
  EXPECT_LT(shown.front(), 0.2);
  EXPECT_EQ(shown.back(), 1);
}

TEST(Forecast, ForeseesTheRoundsOfAPathFromItsFirstFew) {
  for (const auto& [name, agents] : {std::pair{"random:H=2,S=2,A=2", 500}, {"random:H=4,S=4,A=2", 3}}) {
    const EpisodicMdp mdp = model(name);
    const Simulation<double> simulation(mdp, {.agents = agents, .episodes = 1'000'000'000});
    const auto mark = [&, agents = agents](Count rounds) {
      const Totals<double> totals = simulation.play(Random(0), rounds);
      return reports::Mark{static_cast<double>(totals.rounds), static_cast<double>(totals.episodes) / agents};
    };
    const double foreseen =
        project(reports::course_of(mdp, simulation.parameters(), Sampling::leap), mark(5), mark(10)).rounds;
    EXPECT_THAT(foreseen / mark(limits::steps).rounds, AllOf(::testing::Gt(0.5), ::testing::Lt(2))) << name;
  }
}

TEST(Forecast, KnowsThatExactRoundsGrowDearer) {
  const reports::Mark end =
      project(reports::Course{.episodes = 1e4, .is_exact = true}, {90, 90, 8100}, {100, 100, 1e4});
  EXPECT_NEAR(end.seconds, 1e8, 1e6);
}

}  // namespace
}  // namespace fedq::test
