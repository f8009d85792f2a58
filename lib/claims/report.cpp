#include "fedq/claims/report.hpp"

#include <fmt/ranges.h>

namespace fedq::claims {
namespace {

void add_witness(std::string_view title, const std::optional<Witness>& witness, std::vector<std::string>& lines) {
  if (!witness) return;
  lines.push_back(fmt::format("{}: {}", title, witness->what));
  for (const std::string& line : witness->path) lines.push_back("  " + line);
  if (!witness->rate.empty()) lines.push_back("its case " + witness->rate);
  if (!witness->command.empty()) {
    lines.push_back("replay: " + witness->command);
  } else if (!witness->model.empty()) {
    lines.push_back("model: " + witness->model);
    lines.push_back(fmt::format("run: {}, seed {}{}", witness->settings, witness->seed,
                                witness->only_path ? fmt::format(", path {}", *witness->only_path) : ""));
  }
}

std::string plain_remark(const Result& result) {
  if (!result.note.empty()) return result.note;
  const Coverage* coverage = result.coverage();
  if (coverage != nullptr && !coverage->outside.empty()) return result.reason;
  if (result.verdict == Verdict::refuted && result.claim.expected == Verdict::refuted) return "as expected";
  if (!result.claim.repair.empty())
    return fmt::format("as repaired: {}{}{}", result.claim.repair, result.reason.empty() ? "" : "; ", result.reason);
  if (!result.reason.empty()) return result.reason;
  if (result.constant) return fmt::format("constant {:.3g}", *result.constant);
  if (coverage != nullptr) return describe(*coverage);
  return result.claim.kind == Kind::observation ? "observation" : "";
}

}  // namespace

std::string describe(const Extent& extent, const Claim& claim) {
  if (extent.reach == 0) return extent.rounds == 0 ? "" : fmt::format("{} rounds", extent.rounds);
  const std::string count = extent.reach < 1'000'000 ? std::to_string(extent.reach)
                                                     : fmt::format("{:.2g}", static_cast<double>(extent.reach));
  return fmt::format("{} {}", count, claim.on_runs()->kind.unit);
}

std::string describe(const Coverage& coverage) {
  if (!coverage.outside.empty()) return coverage.outside;
  if (coverage.is_whole()) return fmt::format("all {} points", coverage.tried);
  return fmt::format("{} of {:.{}g} points", coverage.tried, coverage.all, coverage.all < 1e9 ? 9 : 2);
}

const Coverage* Result::coverage() const {
  if (findings.empty()) return nullptr;
  const auto& coverage = findings.front().setting.coverage;
  return coverage ? &*coverage : nullptr;
}

std::string remark(const Result& result) {
  std::string text = plain_remark(result);
  if (result.waived.empty()) return text;
  return fmt::format("with {} of its hypotheses waived{}{}", result.waived.size(), text.empty() ? "" : "; ", text);
}

std::string summary(const Report& report, Standard standard) {
  std::map<Verdict, int> totals;
  int unacceptable = 0;
  for (const Result& result : report.results) {
    ++totals[result.verdict];
    unacceptable += is_acceptable(result, standard) ? 0 : 1;
  }
  std::string text;
  for (const auto& [verdict, total] : totals) text += fmt::format("{} {}, ", total, name_of(verdict));
  return text + fmt::format("{} not acceptable{}", unacceptable,
                            report.judged_nothing() ? "; no claim was judged on a run, so this is no pass" : "");
}

bool is_acceptable(const Result& result, Standard standard) {
  if (standard == Standard::as_expected) return result.verdict == result.claim.expected;
  if (result.is_required && result.is_open()) return false;
  if (result.claim.expected != Verdict::holds || result.verdict == Verdict::holds) return true;
  return standard == Standard::unbroken && result.is_open();
}

bool Report::judged_nothing() const {
  const auto is_on_runs = [](const Result& result) { return result.claim.on_runs() != nullptr; };
  const bool has_runs = std::ranges::any_of(results, is_on_runs);
  return std::ranges::all_of(
      results, [&](const Result& result) { return result.is_open() || (has_runs && !is_on_runs(result)); });
}

bool Report::is_acceptable(std::optional<Standard> other) const {
  const Standard standard = other.value_or(this->standard);
  if (standard != Standard::as_expected && judged_nothing()) return false;
  return std::ranges::all_of(results, [&](const Result& result) { return claims::is_acceptable(result, standard); });
}

std::vector<std::string> explain(const Result& result) {
  std::vector<std::string> lines;
  if (!result.reason.empty()) lines.push_back(result.reason);
  if (!result.waived.empty())
    lines.push_back(
        fmt::format("waived, so that the verdict is about this learner only: {}", fmt::join(result.waived, "; ")));
  if (!result.first_broken.empty())
    lines.push_back(fmt::format("its proof breaks first at {}", fmt::join(result.first_broken, ", ")));
  if (const Coverage* coverage = result.coverage(); coverage != nullptr && coverage->outside.empty())
    lines.push_back("tried: " + describe(*coverage));
  if (result.extent.rounds > 0)
    lines.push_back(
        fmt::format("longest path: {}, in {} rounds", describe(result.extent, result.claim), result.extent.rounds));
  if (const auto& tightest = result.tightest) {
    lines.push_back(
        fmt::format("tightest: {:.6g} against {:.6g}, at {}", tightest->left, tightest->right, tightest->where));
    if (const auto& [left, right] = tightest->sides; !left.empty())
      lines.push_back(fmt::format("  that is, {} against {}", left, right));
  }
  if (result.constant)
    lines.push_back(fmt::format("least constant in the O that the runs needed: {:.3g}", *result.constant));
  for (const Climb& climb : result.ladders) {
    std::vector<std::string> rungs;
    rungs.reserve(climb.readings.size());
    for (const Reading& at : climb.readings) rungs.push_back(fmt::format("{:g}: {:.3g}", at.value, at.ratio));
    lines.push_back(fmt::format("{}; by {}, {}", describe(climb), climb.ladder.parameter, fmt::join(rungs, ", ")));
  }
  add_witness("counterexample", result.counterexample, lines);
  add_witness("worst case", result.worst_case, lines);
  return lines;
}

}  // namespace fedq::claims
