#include "fedq/report/junit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/property_tree/xml_parser.hpp>
#include <set>
#include <span>
#include <sstream>

#include "markup.hpp"

namespace fedq::reports {
namespace {

class Suite {
 public:
  enum class State : std::uint8_t { passed, failed, skipped };

  explicit Suite(std::string_view name) : name_(legible(name)) {}

  void add(std::string_view test, State state, std::string_view message, std::string_view detail = "",
           std::string_view output = "") {
    ++counts_[state];
    Tree& element = suite_.add_child("testcase", {});
    set(element, {{"classname", name_}, {"name", legible(test)}, {"time", "0"}});
    if (state != State::passed)
      set(element.add(state == State::failed ? "failure" : "skipped", legible(detail)),
          {{"message", legible(message)}});
    if (!output.empty()) element.add("system-out", legible(output));
  }

  std::string finish(bool acceptable, std::string_view why_not) {
    if (!acceptable && counts_[State::failed] == 0) add("complete", State::failed, why_not);
    set(suite_, {{"name", name_},
                 {"tests", std::to_string(suite_.size())},
                 {"failures", std::to_string(counts_[State::failed])},
                 {"errors", "0"},
                 {"skipped", std::to_string(counts_[State::skipped])},
                 {"time", "0"}});
    Tree document;
    document.add_child("testsuites.testsuite", suite_);
    std::ostringstream xml;
    write_xml(xml, document, boost::property_tree::xml_writer_settings<std::string>(' ', 2));
    return xml.str();
  }

 private:
  using Tree = boost::property_tree::ptree;

  static void set(Tree& element, std::initializer_list<std::pair<std::string, std::string>> attributes) {
    for (const auto& [name, value] : attributes) element.put("<xmlattr>." + name, value);
  }

  std::string name_;
  Tree suite_;
  std::map<State, int> counts_;
};

using enum Suite::State;

void add_verification(Suite& suite, const oracle::Verification& verification, bool strict) {
  for (const auto& [rule, status] : verification.rules) {
    const auto divergence = std::ranges::find(verification.divergences, rule, &oracle::Divergence::rule);
    if (divergence != verification.divergences.end()) {
      suite.add(name_of(rule), failed, fmt::format("diverges in round {}", divergence->round), describe(*divergence));
    } else {
      suite.add(name_of(rule), status == oracle::Status::conforms ? passed : skipped, "unchecked");
    }
  }
  for (const std::string& declared : verification.declared) suite.add(declared, skipped, "declared, and not judged");
  for (const oracle::KnownSlip& slip : verification.blind_to)
    suite.add(fmt::format("exposes {}", slip.id), strict ? failed : skipped,
              fmt::format("blind to {}; {}", slip.name, slip.remedy));
}

}  // namespace

std::string to_junit(const claims::Report& report, const std::optional<Comparison>& comparison) {
  Suite suite(waiver_lines(report).empty() ? "fedq check" : "fedq check, with hypotheses waived");
  std::set<std::string_view> worse;
  for (const Change& change : comparison ? std::span(comparison->changes) : std::span<const Change>()) {
    if (!change.is_worse) continue;
    worse.insert(change.id);
    const auto result =
        std::ranges::find(report.results, change.id, [](const claims::Result& each) { return each.claim.id; });
    suite.add(change.id, failed, describe(change),
              result == report.results.end() ? "" : fmt::format("{}", fmt::join(explain(*result), "\n")));
  }
  for (const claims::Result& result : report.results) {
    if (worse.contains(result.claim.id)) continue;
    const Suite::State broken = comparison ? skipped : failed;
    const Suite::State decided = is_acceptable(result, report.standard) ? passed : broken;
    const bool is_waived = !result.waived.empty();
    suite.add(
        result.claim.id, result.is_open() ? skipped : decided,
        fmt::format("{}{}: {}", name_of(result.verdict), is_waived ? ", with hypotheses waived" : "", result.reason),
        fmt::format("{}", fmt::join(explain(result), "\n")),
        is_waived ? fmt::format("waived: {}", fmt::join(result.waived, "; ")) : "");
  }
  return suite.finish(comparison || report.is_acceptable(), "some claims are vacuous or undecided");
}

std::string to_junit(const oracle::Verification& verification, std::string_view trace_name, bool strict) {
  Suite suite(fmt::format("fedq verify {}", trace_name));
  add_verification(suite, verification, strict);
  return suite.finish(verification.verdict == oracle::Verdict::conforms, verification.reason);
}

std::string to_junit(const oracle::Drive& drive, std::string_view algorithm) {
  Suite suite(fmt::format("fedq drive {}", algorithm));
  add_verification(suite, drive, false);
  if (!drive.failure.empty()) suite.add("answers", failed, drive.reason, drive.failure);
  for (const std::string& missed : drive.not_reached) suite.add(missed, skipped, "not reached");
  return suite.finish(passes(drive), drive.reason);
}

}  // namespace fedq::reports
