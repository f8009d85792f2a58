#include "fedq/episodic/learning_rate.hpp"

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

}  // namespace
}  // namespace fedq::test
