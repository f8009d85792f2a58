#include "fedq/report/junit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fedq/report/markup.hpp"

namespace fedq::reports {
namespace {

class Suite {
 public:
  enum class State : std::uint8_t { passed, failed, skipped };

  explicit Suite(std::string_view name) : name_(escaped(name)) {}

  void add(std::string_view test, State state, std::string_view message, std::string_view detail = "") {
    ++counts_[state];
    body_ += fmt::format(R"(    <testcase classname="{}" name="{}" time="0">)", name_, escaped(test));
    if (state != State::passed) {
      body_ += fmt::format(R"(<{0} message="{1}">{2}</{0}>)", state == State::failed ? "failure" : "skipped",
                           escaped(message), escaped(detail));
    }
    body_ += "</testcase>\n";
  }

  std::string finish(bool acceptable, std::string_view why_not) {
    if (!acceptable && counts_[State::failed] == 0) add("complete", State::failed, why_not);
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\" time=\"0\">\n{}  "
        "</testsuite>\n</testsuites>\n",
        name_, counts_[State::passed] + counts_[State::failed] + counts_[State::skipped], counts_[State::failed],
        counts_[State::skipped], body_);
  }

 private:
  std::string name_;
  std::string body_;
  std::map<State, int> counts_;
};

using enum Suite::State;

}  // namespace

std::string to_junit(const claims::Report& report, claims::Standard standard) {
  Suite suite("fedq check");
  for (const claims::Result& result : report.results) {
    const Suite::State decided = is_acceptable(result, standard) ? passed : failed;
    suite.add(result.claim.id, result.is_open() ? skipped : decided,
              fmt::format("{}: {}", name_of(result.verdict), result.reason),
              fmt::format("{}", fmt::join(explain(result), "\n")));
  }
  return suite.finish(report.is_acceptable(standard), "some claims are vacuous or undecided");
}

std::string to_junit(const oracle::Verification& verification, std::string_view trace_name) {
  Suite suite(fmt::format("fedq verify {}", trace_name));
  for (const auto& [rule, status] : verification.rules) {
    const auto divergence = std::ranges::find(verification.divergences, rule, &oracle::Divergence::rule);
    if (divergence != verification.divergences.end()) {
      suite.add(name_of(rule), failed, fmt::format("diverges in round {}", divergence->round), describe(*divergence));
    } else {
      suite.add(name_of(rule), status == oracle::Status::conforms ? passed : skipped, "unchecked");
    }
  }
  return suite.finish(verification.verdict == oracle::Verdict::conforms, verification.reason);
}

}  // namespace fedq::reports
