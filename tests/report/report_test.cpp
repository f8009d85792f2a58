#include "fedq/report/junit.hpp"
#include "fedq/report/page.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

const std::string hostile = "=<script>'\"&`echo run`@x\n!echo run\x01\xff";

TEST(Markup, KeepsTextAsText) {
  EXPECT_THAT(reports::to_page("<a href='x'>&\"é\x01\xff\n", {}, {}),
              HasSubstr("<h1>&lt;a href=&apos;x&apos;&gt;&amp;&quot;é\ufffd\n</h1>"));
}

TEST(Figure, TakesLabelsAsText) {
  const figures::Figure figure{.panels = {{hostile.substr(0, hostile.size() - 1),
                                           "x_1",
                                           "y",
                                           false,
                                           false,
                                           {{hostile.substr(0, hostile.size() - 1), {{1, 2}, {2, 3}}}}}}};
  const std::string svg = draw(figure, figures::Format::svg);
  EXPECT_THAT(svg, AllOf(HasSubstr("`echo run`@x !echo run"), HasSubstr("x_1"), Not(HasSubstr("<script>"))));
  EXPECT_THAT(to_csv(figure), HasSubstr("\n\"'=<script>'\"\"&"));
  EXPECT_THAT(draw(figure, figures::Format::pdf), AllOf(::testing::StartsWith("%PDF"), Not(HasSubstr("CreationDate"))));
  EXPECT_REFUSED(draw({.panels = {{}}}, figures::Format::svg), "gnuplot failed");
}

claims::Report report_with(std::initializer_list<claims::Verdict> verdicts, claims::Standard standard) {
  claims::Report report{.standard = standard};
  for (const claims::Verdict verdict : verdicts) {
    report.results.push_back({.claim = {hostile, hostile, hostile},
                              .verdict = verdict,
                              .reason = hostile,
                              .findings = {{hostile, verdict, hostile, 1, {{0.5, 1, 2}}}}});
  }
  return report;
}

TEST(Page, HoldsNoMarkupOfTheUsersAndLoadsNothing) {
  const std::string page =
      reports::to_page(hostile, {hostile}, report_with({claims::Verdict::refuted}, claims::Standard::unbroken));
  EXPECT_THAT(page, AllOf(Not(HasSubstr("<script")), Not(HasSubstr("src=\"http")),
                          HasSubstr("src=\"data:image/svg+xml,"), HasSubstr("class=\"unacceptable\"")));
}

TEST(Junit, SkipsWhatIsOpenAndFailsWheneverTheStatusDoes) {
  using enum claims::Verdict;
  EXPECT_THAT(reports::to_junit(report_with({holds, refuted, vacuous, undecided}, claims::Standard::unbroken)),
              AllOf(HasSubstr(R"(tests="4" failures="1" errors="0" skipped="2")"), Not(HasSubstr("<script"))));
  EXPECT_THAT(reports::to_junit(report_with({holds, vacuous}, claims::Standard::unbroken)),
              HasSubstr(R"(failures="0")"));
  EXPECT_THAT(reports::to_junit(report_with({vacuous}, claims::Standard::strict)),
              HasSubstr(R"(failures="1" errors="0" skipped="1")"));
  EXPECT_THAT(reports::to_junit(
                  {.reason = "no round has q", .rules = {{oracle::Rule::update, oracle::Status::unchecked}}}, hostile),
              AllOf(HasSubstr(R"(failures="1" errors="0" skipped="1")"), Not(HasSubstr("<script"))));
}

}  // namespace
}  // namespace fedq::test
