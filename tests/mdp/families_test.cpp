#include "fedq/mdp/solution.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

TEST(HardFamilies, HaveTheValuesAndGapsWorkedByHand) {
  for (const auto& [name, value, gap] : {std::tuple{"flat:H=3,S=2,A=4,gap=1/10", "3/10", "1/10"},
                                         {"trap:H=3,S=3,A=2,gap=1/10", "1/10", "1/10"},
                                         {"coins:H=5,S=4,A=3,gap=1/10", "21/10", "1/10"},
                                         {"two-state:H=2,bias=1/8", "5/8", "1/8"}}) {
    const Solution solution = solve(model(name));
    EXPECT_EQ(solution.value, q(value)) << name;
    EXPECT_EQ(solution.min_gap, q(gap)) << name;
  }
}

TEST(HardFamilies, RefuseWhatTheyCannotBe) {
  EXPECT_REFUSED(model("flat:H=1,S=1,A=1,gap=1"), "two actions");
  EXPECT_REFUSED(model("trap:H=2,S=1,A=2,gap=1"), "two states");
  EXPECT_REFUSED(model("trap:H=1000,S=1000,A=19,gap=1"), "past the limit");
  EXPECT_REFUSED(model("coins:H=1,S=3,A=2,gap=1"), "two steps");
  EXPECT_REFUSED(model("coins:H=2,S=3,A=2,gap=1"), "(H - 1) / 2");
  EXPECT_REFUSED(model("two-state:H=2,bias=0.6"), "bias");
  EXPECT_REFUSED(discounted_model("trap:S=2,A=2,gap=1", q("1/2")), "episodic only");
}

}  // namespace
}  // namespace fedq::test
