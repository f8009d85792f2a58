#include "fedq/report/expectation.hpp"

#include "support/common.hpp"

namespace fedq::test {
namespace {

using enum claims::Verdict;

/// A row for each earlier verdict, and in it an X for each new one that is worse.
std::vector<std::string> worse_than(claims::Verdict expected) {
  constexpr std::array verdicts{holds, undecided, vacuous, outgrown, violated, refuted};
  std::vector<std::string> rows;
  for (const claims::Verdict was : verdicts) {
    std::string& row = rows.emplace_back();
    for (const claims::Verdict is : verdicts) row += reports::is_worse(was, is, expected) ? 'X' : '.';
  }
  return rows;
}

TEST(Expectation, SaysWhatIsWorse) {
  EXPECT_THAT(worse_than(holds), ElementsAre(".XXXXX", "..XXXX", "...XXX", ".XX.XX", ".XX..X", ".XX..."));
  EXPECT_THAT(worse_than(refuted), ElementsAre(".XXXXX", "..XXX.", "...XX.", ".XX.X.", ".XX...", "XXXXX."));
}

TEST(Expectation, AMissingClaimIsWorseAndANewOneIsNot) {
  claims::Report report;
  for (const auto& [id, verdict] : {std::pair{"same", refuted}, {"new", refuted}, {"mended", holds}}) {
    claims::Result& result = report.results.emplace_back();
    result.claim.id = id;
    result.verdict = verdict;
  }
  reports::Expectation earlier{"old.json", {{"same", refuted}, {"mended", vacuous}}};
  EXPECT_TRUE(compare(report, earlier).is_acceptable());
  earlier.verdicts.emplace_back("gone", vacuous);
  EXPECT_FALSE(compare(report, earlier).is_acceptable());
  EXPECT_THAT(
      compare(report, earlier).lines(),
      ElementsAre("changed: new is new: refuted", "changed: mended was vacuous, and is now holds",
                  R"(worse: "gone" was vacuous, and is now missing)", "against old.json: 3 changed, 1 for the worse"));
}

}  // namespace
}  // namespace fedq::test
