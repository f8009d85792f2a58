#include "fedq/episodic/exhaustive.hpp"
#include "fedq/episodic/fedq.hpp"
#include "fedq/episodic/tracing.hpp"
#include "fedq/mdp/evaluate.hpp"
#include "fedq/mdp/families.hpp"
#include "fedq/robust/server.hpp"
#include "fedq/robust/simulation.hpp"
#include "fedq/sampling/exhaustive.hpp"
#include "fedq/trace/reader.hpp"
#include "support/common.hpp"

// What a program can hand to the library, and no reader would have let through.
namespace fedq::test {
namespace {

TEST(Arguments, OfModelsAreChecked) {
  const EpisodicMdp empty;
  const EpisodicMdp mdp = model(lottery);
  EXPECT_REFUSED(to_json(empty), "entries");
  EXPECT_REFUSED(solution_gigabytes(empty), "entries");
  EXPECT_REFUSED(exact_law(empty, {}), "entries");
  EXPECT_REFUSED(Kernel(empty), "entries");
  EXPECT_REFUSED(robust::reward_bound({}), "entries");
  EXPECT_REFUSED(uniform_law(0), "one state");
  EXPECT_REFUSED(slippery_grid(1, -2, 0), "one state");
  EXPECT_REFUSED(loss_model(mdp, solve(model("one-state"))), "not one of this model");
  EXPECT_REFUSED(policy_values<Rational>(mdp, {0}), "a policy needs");
  EXPECT_REFUSED(occupancy<Rational>(mdp, {0, 0, 0, 2}), "a policy needs");
  EXPECT_THROW(simplest_between(1, 0), std::domain_error);
  EXPECT_THROW(choose(-1, 0), std::domain_error);
}

TEST(Arguments, OfSamplersAndLearnersAreChecked) {
  const EpisodicMdp mdp = model(lottery);
  const Kernel kernel(mdp);
  EXPECT_REFUSED(leap_sampler(kernel, 0, Random(0)), "agents");
  EXPECT_REFUSED(step_sampler(kernel, 1, Random(0))->play({}, {}), "a limit for each");
  EXPECT_REFUSED(round_law(mdp, Policy(4), {}, 1), "a limit for each");
  EXPECT_REFUSED(Server<double>({.agents = 0}), "agents");
  EXPECT_REFUSED(Server<double>({}).follow({1}), "a policy needs");
  EXPECT_REFUSED(FedQ<double>(mdp, {}), "another shape");
  EXPECT_REFUSED(robust::deal_buckets(3, 0), "cannot fill");
}

TEST(Arguments, OfTracesAreChecked) {
  const DiscountedMdp forest = discounted_model("forest", 0);
  EXPECT_REFUSED(trace::to_line(trace::Header{.mdp = forest}), "too short");
  EXPECT_REFUSED(trace::to_line(forest.shape, trace::Epoch<double>()), "a message for each");
  std::istringstream text(trace::to_line(trace::Header{.mdp = model(lottery)}) + "{}");
  trace::Epoch<Real> epoch;
  EXPECT_REFUSED(trace::Reader(text, "trace").next(epoch), "not epochs");
}

}  // namespace
}  // namespace fedq::test
