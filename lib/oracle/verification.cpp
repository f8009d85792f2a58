#include "fedq/oracle/verification.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace fedq::oracle {
namespace {

/// A line for each remedy.
std::string describe_blindness(const std::vector<KnownSlip>& slips) {
  constexpr std::size_t most_named = 3;
  if (slips.empty()) return "";
  std::string text = fmt::format("blind to {} known slip{}, which might have passed too. To show {}:\n", slips.size(),
                                 slips.size() > 1 ? "s" : "", slips.size() > 1 ? "them" : "it");
  for (auto first = slips.begin(); first != slips.end(); ++first) {
    if (std::ranges::find(slips, first->remedy, &KnownSlip::remedy) != first) continue;
    std::vector<std::string_view> ids;
    for (const KnownSlip& slip : slips) {
      if (slip.remedy == first->remedy) ids.push_back(slip.id);
    }
    const std::size_t named = std::min(ids.size(), most_named);
    text += fmt::format("  {} ({}{})\n", first->remedy, fmt::join(std::span(ids).first(named), ", "),
                        named < ids.size() ? fmt::format(" and {} more", ids.size() - named) : "");
  }
  return text;
}

}  // namespace

bool passes(const Verification& verification, bool strict) {
  return verification.verdict == Verdict::conforms && (!strict || verification.blind_to.empty());
}

std::string_view name_of(Rule rule) {
  constexpr std::array names{"policy", "trigger", "sampling", "message", "update", "value"};
  return names.at(static_cast<std::size_t>(rule));
}

std::string_view name_of(Status status) {
  constexpr std::array names{"conforms", "diverges", "unchecked"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"conforms", "diverges", "incomplete"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string describe(const Divergence& d) {
  std::string text = fmt::format("{} diverges in {}", name_of(d.rule), describe(Place(d)));
  text += fmt::format("\n  {}: expected {}, found {}\n  {}\n", d.quantity, d.expected, d.found, d.equation);
  for (const auto& [name, value] : d.inputs) text += fmt::format("    {} = {}\n", name, value);
  return text + fmt::format("  hint: {}\n", d.hint);
}

std::string describe(const Verification& v) {
  std::string text =
      fmt::format("{}, {} rounds{}{}\n", name_of(v.verdict), v.rounds, v.reason.empty() ? "" : ": ", v.reason);
  if (!v.declared.empty()) {
    text.insert(name_of(v.verdict).size(), v.verdict == Verdict::conforms ? " as declared" : "");
    text += fmt::format("declared, and not judged against the paper: {}\n", fmt::join(v.declared, "; "));
  }
  for (const auto& [rule, status] : v.rules) text += fmt::format("  {:<9} {}\n", name_of(rule), name_of(status));
  if (!v.has_cases) {
    text += fmt::format("updates checked: {}\n", v.updates);
  } else if (v.rules.contains(Rule::trigger)) {
    text += fmt::format("updates checked: {} in Case 1, {} in Case 2, {} in the variance branch of (17)\n",
                        v.case_1_updates, v.case_2_updates, v.variance_updates);
  }
  if (v.unjudged_updates > 0) text += fmt::format("updates not checked: {}\n", v.unjudged_updates);
  text += fmt::format("greatest drift from the {}'s own table: {:.2g}\n", v.has_cases ? "paper" : "algorithm", v.drift);
  for (const std::string& note : v.notes) text += note + '\n';
  if (v.divergences.empty()) text += describe_blindness(v.blind_to);
  for (const Divergence& divergence : v.divergences) text += '\n' + describe(divergence);
  return text;
}

}  // namespace fedq::oracle
