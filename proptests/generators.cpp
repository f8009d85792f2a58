#include "fedq/episodic/fedq.hpp"
#include "fedq/episodic/simulation.hpp"
#include "support/property.hpp"

namespace fedq::test {
namespace {

using claims::Case;

bool some_case(const std::function<bool(const Case&)>& is_wanted) { return occurs(cases_of(Runs{}), is_wanted); }

/// Whether some triple of a run in doubles ends up so.
bool some_entry(const std::function<bool(const Parameters&, const Entry<double>&)>& is_wanted) {
  return some_case([&](const Case& made) {
    const Simulation<double> simulation(made.mdp, made.settings);
    auto run = simulation.start(any_random());
    while (!run.is_over()) run.play_round();
    return std::ranges::any_of(dynamic_cast<const FedQ<double>&>(run.learner()).server.entries(),
                               std::bind_front(is_wanted, simulation.parameters()));
  });
}

bool is_tiny(const Rational& x) { return x > 0 && x < fraction(1, 1'000'000); }

RC_GTEST_PROP(Cases, HaveTiedOptimalActions, ()) {
  RC_ASSERT(some_case([](const Case& c) { return !optimal_support(c.mdp, solve(c.mdp)).is_g_mdp(); }));
}

RC_GTEST_PROP(Cases, HaveZeroAndTinyProbabilities, ()) {
  RC_ASSERT(some_case([](const Case& c) { return std::ssize(c.mdp.next(0)) < c.mdp.shape.states; }));
  RC_ASSERT(some_case([](const Case& c) {
    return std::ranges::any_of(c.mdp.transitions, [](const Law<Rational>& law) { return is_tiny(law[0].probability); });
  }));
}

RC_GTEST_PROP(Cases, HaveRewardsAtAndNextToBothEnds, ()) {
  for (const int end : {0, 1}) {
    RC_ASSERT(some_case([=](const Case& c) { return c.mdp.reward(0) == end; }));
    RC_ASSERT(some_case([=](const Case& c) {
      return std::ranges::any_of(c.mdp.rewards, [=](const Rational& reward) { return is_tiny(abs(reward - end)); });
    }));
  }
}

RC_GTEST_PROP(Cases, HaveOneStepAndFive, ()) {
  for (const int horizon : {1, 5}) RC_ASSERT(some_case([=](const Case& c) { return c.mdp.shape.horizon == horizon; }));
}

RC_GTEST_PROP(Cases, HaveOneAgentAndTwelve, ()) {
  for (const int agents : {1, 12}) RC_ASSERT(some_case([=](const Case& c) { return c.settings.agents == agents; }));
}

RC_GTEST_PROP(Cases, HaveEpisodesOfEveryMagnitude, ()) {
  for (Count least = 1; least < limits::episodes; least *= 1000) {
    RC_ASSERT(
        some_case([=](const Case& c) { return least <= c.settings.episodes && c.settings.episodes < 1000 * least; }));
  }
}

RC_GTEST_PROP(Cases, LeaveSomeTripleUnvisited, ()) {
  RC_ASSERT(some_entry([](const Parameters&, const Entry<double>& entry) { return entry.visits == 0; }));
}

RC_GTEST_PROP(Cases, ReachCaseTwo, ()) {
  RC_ASSERT(some_entry([](const Parameters& p, const Entry<double>& entry) { return entry.visits > 2 * p.i0(); }));
}

RC_GTEST_PROP(Cases, ReachTheVarianceBranchOfBernsteinsBonus, ()) {
  RC_ASSERT(some_entry([](const Parameters& p, const Entry<double>& entry) {
    if (!p.properties().is_bernstein() || entry.visits == 0) return false;
    const Real other_branch = p.c / 2 * sqrt(pow(Real(p.shape.horizon), 3) * p.iota / entry.visits);
    return entry.bonus < 0.99 * to_double(other_branch);
  }));
}

RC_GTEST_PROP(Magnitudes, StayInTheirRangeAndReachBothEnds, (std::int64_t one, std::int64_t other)) {
  const Count least = std::min(one, other);
  const Count most = std::max(one, other);
  const Count drawn = *testing::magnitudes(least, most);
  RC_ASSERT(least <= drawn && drawn <= most);
  for (const int end : {-2, 3}) RC_ASSERT(occurs(testing::magnitudes(-2, 3), [=](int x) { return x == end; }));
}

RC_GTEST_PROP(Points, AreSmallAsWellAsLarge, ()) {
  const auto points = testing::points({{"t", 1, 1'000'000'000'000}});
  RC_ASSERT(occurs(points, [](const claims::Point& point) { return point[0] < 1000; }));
  RC_ASSERT(occurs(points, [](const claims::Point& point) { return point[0] > 500'000'000'000; }));
}

}  // namespace
}  // namespace fedq::test
