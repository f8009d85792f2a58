#include "fedq/episodic/learning_rate.hpp"

#include "episodic/weighted_roots.hpp"
#include "fedq/number/interval.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

TEST(LearningRate, KeepsTheShareWorkedOnPaper) {
  EXPECT_EQ(learning_rate<Rational>(2, 4), q("1/2"));
  EXPECT_EQ(blend<Rational>(2, 1, 2, 8, 4), 5);
  EXPECT_EQ(kept_share<Rational>(2, 0, 5), 0);
  EXPECT_EQ(kept_share<Rational>(2, 3, 3), 1);
  EXPECT_EQ(kept_share<Rational>(2, 1, 3), q("1/4") * q("2/5"));
  for (const int horizon : {15, 16, 31, 32, 100}) {
    const Rational exact =
        fraction(choose(limits::steps / 2 + horizon, horizon + 1), choose(limits::steps + horizon, horizon + 1));
    EXPECT_EQ(kept_share<Rational>(horizon, limits::steps / 2, limits::steps), exact);
    EXPECT_NEAR(kept_share<double>(horizon, limits::steps / 2, limits::steps) / to_double(exact), 1, 1e-13);
  }
}

// With a short table and few terms the remainder is far above the rounding, so a wrong one shows.
TEST(WeightedRoots, EncloseTheRecursionByTheirRemainder) {
  for (const int horizon : {1, 2, 7}) {
    const WeightedRoots<Interval, 8, 2> coarse(horizon);
    const WeightedRoots<Interval> fine(horizon);
    const WeightedRoots<double> rough(horizon);
    Interval sum = 0;
    for (Count t = 1; t <= 600; ++t) {
      sum = blend<Interval>(horizon, t - 1, t, sum, 1 / sqrt(Interval(t)));
      ASSERT_TRUE(lower_end(coarse(t)) <= upper_end(sum) && lower_end(sum) <= upper_end(coarse(t))) << t;
      ASSERT_LT(upper_end(abs(fine(t) - sum)), q("1e-45")) << t;
      ASSERT_NEAR(rough(t), to_double(upper_end(sum)), 1e-14) << t;
    }
    for (Count t = 1000; t <= limits::episodes; t *= 10)
      ASSERT_NEAR(rough(t) / to_double(upper_end(fine(t))), 1, 1e-14) << t;
  }
  // At H = 1, a = (4/3, -1/3), so K is at most 2 (1/9 + 1/6), and the width at t = 100 is 2 K / 8^2 / 10.
  const Interval enclosure = WeightedRoots<Interval, 8, 2>(1)(100);
  EXPECT_NEAR(to_double(upper_end(enclosure) - lower_end(enclosure)), 1.0 / 576, 1e-15);
}

}  // namespace
}  // namespace fedq::test
