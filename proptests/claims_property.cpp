#include <gmock/gmock.h>

#include <set>

#include "fedq/catalogue.hpp"
#include "property.hpp"

namespace fedq::claims {
// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
void PrintTo(const Claim& claim, std::ostream* out) { *out << claim.id; }
}  // namespace fedq::claims

namespace fedq::test {
namespace {

using namespace claims;

/// The claim on one generated case or point. A case that does not meet its hypotheses is discarded.
Result judge_generated(const Claim& claim) {
  Docket docket{.claims = {claim}};
  if (const auto* body = std::get_if<OnPoints>(&claim.body)) {
    docket.only_point = *testing::points(body->ranges);
  } else {
    docket.seed = *testing::between<std::uint64_t>(0, 1'000'000);
    docket.only_path = 0;
    docket.cases = {std::holds_alternative<OnPaths>(claim.body) ? AnyCase(*testing::cases({2, 3, 3}))
                                                                : AnyCase(*testing::robust_cases())};
  }
  Result result = check(docket).results.front();
  RC_PRE(!result.findings.empty());
  return result;
}

void require_unbroken(const Result& result) {
  if (result.counterexample) RC_FAIL(result.counterexample->what);
}

std::vector<Claim> properties() {
  std::vector<Claim> all = catalogue();
  std::erase_if(all, [](const Claim& claim) {
    const auto* body = std::get_if<OnPoints>(&claim.body);
    return claim.expected != Verdict::holds || (body != nullptr && body->only_at_seed);
  });
  return all;
}

class Property : public ::testing::TestWithParam<Claim> {};

TEST_P(Property, HoldsOnGeneratedCases) {
  // These bite only on models that are built for them, which the default run has.
  const std::set<std::string> out_of_reach{"type-2", "thm-3.3", "cor-3.4"};
  int biting = 0;
  const auto property = [&] {
    const Result result = judge_generated(GetParam());
    require_unbroken(result);
    biting += result.verdict == Verdict::holds || result.tightest ? 1 : 0;
  };
  EXPECT_EQ(falsify(property, 40), "");
  EXPECT_TRUE(biting > 0 || out_of_reach.contains(GetParam().id));
}

INSTANTIATE_TEST_SUITE_P(Catalogue, Property, ::testing::ValuesIn(properties()), [](const auto& info) {
  std::string name = info.param.id;
  std::ranges::replace_if(name, [](char c) { return c == '-' || c == '.'; }, '_');
  return name;
});

TEST(FalseClaim, IsFalsifiedAndShrunk) {
  const auto failure_of = [](const std::string& id) {
    return falsify([&] { require_unbroken(judge_generated(select(catalogue(), {id}).front())); }, 200);
  };
  EXPECT_THAT(falsify([] { RC_ASSERT((*testing::robust_cases()).settings.byzantine == 0); }, 50),
              ::testing::HasSubstr("B = 1,"));
  EXPECT_THAT(failure_of("eq-43"), ::testing::HasSubstr(R"("horizon":1,"initial":["1"],"rewards":[["0"]])"));
  EXPECT_THAT(failure_of("lemma-e.2e-unguarded"), ::testing::HasSubstr("is false at H=1,"));
}

}  // namespace
}  // namespace fedq::test
