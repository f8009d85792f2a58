#include "fedq/episodic/own.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <thread>

#include "fedq/catalogue.hpp"
#include "fedq/core/progress.hpp"
#include "fedq/episodic/fedq.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/mdp/families.hpp"

namespace fedq {
namespace {

/// FedQ as a stranger, which says that it takes this long.
Algorithm stranger(double seconds) {
  AlgorithmEntry entry = own_algorithm("stranger", [](const EpisodicMdp& mdp, Parameters parameters) {
    parameters.algorithm = Algorithm();
    return learner_maker<double>(mdp, parameters);
  });
  entry.seconds_per_round = [seconds](const Shape&, int) { return seconds; };
  return entry;
}

TEST(OwnLearner, ASlowerOneGetsFewerPathsAndLowerLaddersAndOnlySampledCases) {
  const auto sizes = [](double seconds) {
    std::pair<Count, double> paths_and_top;
    for (const claims::AnyCase& any : claims::standard_cases(claims::Effort::quick, {.algorithm = stranger(seconds)})) {
      const auto* on = any.get<claims::Case>();
      if (on == nullptr) continue;
      EXPECT_EQ(on->method, claims::Method::sampled) << on->name;
      if (!any.rung) paths_and_top.first += on->paths;
      if (any.rung && any.rung->name == "trap") paths_and_top.second = any.rung->value;
    }
    return paths_and_top;
  };
  const auto [slow_paths, slow_top] = sizes(1e-3);
  const auto [paths, top] = sizes(2e-5);
  EXPECT_LT(slow_paths, paths);
  EXPECT_LT(slow_top, top);
  EXPECT_GT(slow_top, 0);
}

TEST(OwnLearner, ClimbsLaddersAsOursDoes) {
  claims::CheckRequest request{.claims = select(catalogue(), {"thm-3.1"})};
  request.waive = true;
  choose_cases(request, {.overrides = {.algorithm = stranger(2e-4)}});
  const claims::Result result = check(request).results.at(0);
  EXPECT_EQ(result.verdict, claims::Verdict::holds) << result.reason;
  const auto trap = std::ranges::find(result.ladders, "trap", [](const auto& climb) { return climb.ladder.name; });
  ASSERT_NE(trap, result.ladders.end());
  EXPECT_NEAR(trap->slope.slope, -1, 0.2);
}

TEST(OwnLearner, CancellingEndsAProgramThatHangs) {
  const Simulation<double> simulation(coin_toss(2), {.algorithm = program_algorithm("asleep", {{"sleep", "600"}})});
  std::atomic<bool> stop = false;
  std::thread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    stop = true;
  });
  EXPECT_THROW(cancellable(stop, [&] { static_cast<void>(simulation.play(Random(0))); }), Cancelled);
  canceller.join();
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

}  // namespace
}  // namespace fedq
