#include "claims/lottery.hpp"
#include "fedq/report/junit.hpp"
#include "fedq/report/page.hpp"
#include "fedq/report/saved.hpp"

namespace fedq::test::judging {
namespace {

TEST(Sides, GoWithTheTightestComparison) {
  Judge judge;
  judge.sides("a", "b").at_most(1, 4);
  judge.sides("c", "d").at_most_from(100, 101, 102);
  judge.sides("e", "f").at_most(1, 3);
  const auto tightest = judge.outcome().tightest.value();
  EXPECT_EQ(std::tuple(tightest.ratio, tightest.sides.left, tightest.sides.right), std::tuple(0.5, "c", "d"));
  judge.at_most_from(100, 99, 98);  // the origin has no say in what fails
  EXPECT_THAT(judge.outcome().failure.value().text, HasSubstr("99 <= 98 is false"));
}

Result with_one_bad_point(Count most, std::optional<Point> only = std::nullopt) {
  const auto body = [](Judge& judge, Count x, Count y) {
    judge.sides("x_1 & \\y", "50%").at_most(x == 37 && y == 41 ? 3 : 1, 2);
  };
  return check({.claims = {{.id = "a#b", .body = for_all({{"x", 1, 50, {0, 60}}, {"y", 1, most}}, body)}},
                .only_point = std::move(only)})
      .results.at(0);
}

TEST(Points, AreAllTriedInASmallBox) {
  const Result small = with_one_bad_point(100);
  EXPECT_EQ(small.counterexample.value().point, (Point{37, 41}));
  EXPECT_EQ(describe(*small.coverage()), "all 5000 points");
  EXPECT_THAT(describe(*with_one_bad_point(1000).coverage()), HasSubstr(" of 50000 points"));
}

TEST(Points, MayLeaveTheBoxAsFarAsTheClaimCanCompute) {
  const Result outside = with_one_bad_point(10, Point{37, 41});
  EXPECT_EQ(outside.counterexample.value().point, (Point{37, 41}));
  EXPECT_THAT(remark(outside), HasSubstr("outside the stated range, y from 1 to 10"));
  EXPECT_REFUSED(with_one_bad_point(10, Point{61, 1}), "only for x from 0 to 60");
}

TEST(Latex, KeepsTextAsText) {
  const auto [ending, text] = reports::files_of(with_one_bad_point(100)).files.at(0);
  EXPECT_EQ(ending, ".tex");
  EXPECT_THAT(text,
              AllOf(HasSubstr(R"(a\#b)"), HasSubstr(R"(x\_1 \& \textbackslash{}y & 3)"), HasSubstr(R"(50\% & 2)")));
}

TEST(Outgrown, IsPlottedAndFails) {
  const Climb climb =
      fit({"trap", "H"}, {{2, 6, 2, 0.01, 4, 2}, {4, 6, 4, 0.01, 16, 4}, {8, 6, 8, 0.01, 64, 8}}).value();
  const Report report{.results = {{.claim = {"mine"}, .verdict = outgrown, .ladders = {climb}}},
                      .standard = Standard::unbroken};
  EXPECT_THAT(reports::to_page("", {}, report),
              AllOf(HasSubstr("<td>+1.0"), HasSubstr("alt=\"the ladders of mine\""), HasSubstr(".outgrown {")));
  EXPECT_THAT(reports::to_junit(report), AllOf(HasSubstr("<failure message=\"outgrown"), HasSubstr("skipped=\"0\"")));
}

}  // namespace
}  // namespace fedq::test::judging
