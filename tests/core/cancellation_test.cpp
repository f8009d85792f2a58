#include <thread>

#include "fedq/catalogue.hpp"
#include "fedq/claims/check.hpp"
#include "fedq/core/parallel.hpp"
#include "fedq/core/progress.hpp"
#include "fedq/episodic/exhaustive.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/robust/simulation.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

/// Sets the flag only once the work has begun, so that it is the call itself that must notice.
void cancel_within(const std::function<void()>& work) {
  std::atomic<bool> stop;
  cancellable(stop, [&] {
    stop = true;
    work();
  });
}

TEST(Cancellation, StopsLoadingAndSaving) {
  const Mdp mdp = built_in_mdp("riverswim:H=2");
  const std::string text = to_json(mdp);
  EXPECT_THROW(cancel_within([] { load_mdp("random:H=2,S=2,A=2"); }), Cancelled);
  EXPECT_THROW(cancel_within([&] { to_json(mdp); }), Cancelled);
  EXPECT_THROW(cancel_within([&] { parse_mdp(text, "model"); }), Cancelled);
  cancel_within([] { EXPECT_TRUE(current_stop()); });
  EXPECT_FALSE(current_stop());
}

TEST(Cancellation, LeavesALargeSystemItsAnswer) {
  const Mdp flat = built_in_mdp("flat:S=100,A=2,gap=1/4", {.discount = q("1/2")});
  EXPECT_EQ(solve(discounted(flat)).value, q("1/2"));
}

TEST(Cancellation, StopsEachLongCall) {
  const EpisodicMdp mdp = model(lottery);
  const DiscountedMdp forest = discounted_model("forest", q("1/2"));
  const Simulation<double> episodic(mdp, {});
  const robust::Simulation<double> robust(forest, {});
  EXPECT_THROW(cancel_within([&] { solve(mdp); }), Cancelled);
  EXPECT_THROW(cancel_within([&] { solve(forest); }), Cancelled);
  EXPECT_THROW(cancel_within([&] { (void)episodic.play(Random(0)); }), Cancelled);
  EXPECT_THROW(cancel_within([&] { (void)robust.play(Random(0)); }), Cancelled);
  EXPECT_THROW(cancel_within([&] { exact_law(mdp, {.episodes = 2}); }), Cancelled);
  EXPECT_THROW(cancel_within([] { in_parallel(8, [](Count) {}); }), Cancelled);
  EXPECT_NO_THROW(solve(mdp));
}

TEST(Cancellation, FromAnotherThreadStopsARunThatWouldTakeYears) {
  const EpisodicMdp mdp = model(lottery);
  const auto one_long_round = [](const Situation&) { return limits::episodes; };
  for (const Settings& settings : {Settings{.algorithm = Algorithm::ucb_hoeffding, .episodes = limits::episodes},
                                   Settings{.variant = {.trigger = one_long_round}}}) {
    const Simulation<double> simulation(mdp, settings, Sampling::step);
    std::atomic<bool> stop;
    const std::jthread user([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
      stop = true;
    });
    EXPECT_THROW(cancellable(stop, [&] { (void)simulation.play(Random(0)); }), Cancelled);
  }
}

TEST(Cancellation, StopsACheckOnAllItsThreads) {
  std::atomic<bool> stop;
  std::atomic<bool> finished;
  const claims::CheckRequest request{.claims = catalogue(), .cases = claims::standard_cases()};
  const auto on_progress = [&](Count done, Count all) {
    if (done > 0) stop = true;
    if (done == all) finished = true;
  };
  EXPECT_THROW(cancellable(stop, [&] { claims::check(request, on_progress); }), Cancelled);
  EXPECT_FALSE(finished);
}

}  // namespace
}  // namespace fedq::test
