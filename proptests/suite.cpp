#include <gmock/gmock.h>

#include "fedq/catalogue.hpp"
#include "support/property.hpp"

namespace fedq::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

TEST(Catalogue, HasOnePropertyForEachClaimThatShouldHoldAndIsNoExperiment) {
  std::multiset<std::string> wanted;
  for (const claims::Claim& claim : catalogue()) {
    const claims::OnPoints* body = claim.on_points();
    if (claim.expected == claims::Verdict::holds && (body == nullptr || !body->only_at_seed)) wanted.insert(claim.id);
  }
  EXPECT_THAT(claims_with_a_property(), ::testing::ContainerEq(wanted));
}

/// What RapidCheck prints about a property that does not pass.
std::string failure_of(const std::string& id, const Runs& runs) {
  std::ostringstream printed;
  std::streambuf* const own = std::cerr.rdbuf(printed.rdbuf());
  const bool passed = rc::check([&] { require_holds(id, runs); });
  std::cerr.rdbuf(own);
  return passed ? "passed" : printed.str();
}

Runs tiny(claims::Method method) {
  return {.models = testing::episodic_mdps({1, 1, 1}), .method = method, .least_episodes = 2};
}

TEST(Property, OfAFalseClaimFailsOnTheSmallestCase) {
  EXPECT_THAT(failure_of("eq-43", tiny(exact)),
              AllOf(HasSubstr("Falsifiable"), HasSubstr("M = 1, 2 episodes"), HasSubstr(R"("rewards":[["0"]])")));
}

TEST(Property, ThatIsAlwaysVacuousDoesNotPass) {
  EXPECT_THAT(failure_of("def-2.1", tiny(exact)), AllOf(HasSubstr("Gave up"), HasSubstr("vacuous")));
}

TEST(Property, ThatIsAlwaysUndecidedDoesNotPass) {
  EXPECT_THAT(failure_of("q-unrolled", tiny(sampled)), AllOf(HasSubstr("Gave up"), HasSubstr("undecided")));
}

}  // namespace
}  // namespace fedq::test
