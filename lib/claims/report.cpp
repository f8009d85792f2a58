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

std::string exponents_in_columns(const Report& report) {
  const auto rows = exponent_table(report);
  if (rows.empty()) return "";
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows)
    std::ranges::transform(row, widths, widths.begin(),
                           [](const auto& cell, auto most) { return std::max(cell.size(), most); });
  std::string text = "\nexponents, measured (stated)\n";
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("{:<{}}  ", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace

std::vector<std::vector<std::string>> exponent_table(const Report& report) {
  std::vector<std::vector<std::string>> rows{{"claim"}};
  const auto rounded = [](double x) { return std::round(10 * x) / 10 + 0.0; };  // never "-0.0"
  for (const Result& result : report.results) {
    std::map<std::string, const Climb*> hardest;
    for (const Climb& climb : result.ladders) {
      if (std::ranges::count(rows.front(), climb.scale()) == 0) rows.front().push_back(climb.scale());
      const Climb*& best = hardest[climb.scale()];
      if (best == nullptr || climb.judged.slope > best->judged.slope) best = &climb;
    }
    if (hardest.empty()) continue;
    std::vector<std::string> row{result.claim.id};
    for (const std::string& scale : std::span(rows.front()).subspan(1)) {
      const Climb* climb = hardest[scale];
      row.push_back(climb == nullptr ? ""
                    : climb->measured
                        ? fmt::format("{:.1f} ({:.1f})", rounded(*climb->measured), rounded(climb->stated.value()))
                        : fmt::format("ratio {:.1f}", rounded(climb->judged.slope)));
    }
    rows.push_back(std::move(row));
  }
  for (auto& row : rows) row.resize(rows.front().size());
  return rows.size() > 1 ? rows : decltype(rows)();
}

std::string describe(const Extent& extent, const Claim& claim) {
  if (extent.reach == 0) return extent.rounds == 0 ? "" : fmt::format("{} rounds", extent.rounds);
  const std::string count = extent.reach < 1'000'000 ? std::to_string(extent.reach)
                                                     : fmt::format("{:.2g}", static_cast<double>(extent.reach));
  return fmt::format("{} {}", count, claim.on_runs()->kind.unit);
}

std::string remark(const Result& result) {
  if (result.verdict == Verdict::refuted && result.claim.expected == Verdict::refuted) return "as expected";
  if (!result.claim.repair.empty())
    return fmt::format("as repaired: {}{}{}", result.claim.repair, result.reason.empty() ? "" : "; ", result.reason);
  if (!result.reason.empty()) return result.reason;
  if (result.constant) return fmt::format("constant {:.3g}", *result.constant);
  return result.claim.kind == Kind::observation ? "observation" : "";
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
  if (result.extent.rounds > 0)
    lines.push_back(
        fmt::format("longest path: {}, in {} rounds", describe(result.extent, result.claim), result.extent.rounds));
  if (const auto& tightest = result.tightest) {
    lines.push_back(
        fmt::format("tightest: {:.6g} against {:.6g}, at {}", tightest->left, tightest->right, tightest->where));
  }
  if (result.constant)
    lines.push_back(fmt::format("least constant in the O that the runs needed: {:.3g}", *result.constant));
  for (const Climb& climb : result.ladders) {
    std::vector<std::string> rungs;
    for (const Reading& at : climb.readings) rungs.push_back(fmt::format("{:g}: {:.3g}", at.value, at.ratio));
    lines.push_back(fmt::format("{}; by {}, {}", describe(climb), climb.ladder.parameter, fmt::join(rungs, ", ")));
  }
  add_witness("counterexample", result.counterexample, lines);
  add_witness("worst case", result.worst_case, lines);
  return lines;
}

std::string to_table(const Report& report, std::optional<Standard> other, bool explain_all) {
  const Standard standard = other.value_or(report.standard);
  std::size_t width = 5;
  for (const Result& result : report.results) width = std::max(width, result.claim.id.size());
  std::string text;
  const auto add_row = [&](std::string_view id, std::string_view verdict, const auto& cases, std::string_view ratio,
                           std::string_view reach, std::string_view note) {
    text += fmt::format("{:<{}}  {:<9}  {:>5}  {:>9}  {:>16}  {}", id, width, verdict, cases, ratio, reach, note);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  };
  add_row("claim", "verdict", "cases", "tightest", "up to", "");
  for (const Result& result : report.results) {
    add_row(result.claim.id, name_of(result.verdict), result.cases,
            result.tightest ? fmt::format("{:.4g}", result.tightest->ratio) : "-",
            describe(result.extent, result.claim), remark(result));
  }
  text += exponents_in_columns(report);
  for (const Result& result : report.results) {
    if (!explain_all && is_acceptable(result, standard) && !result.worst_case) continue;
    text += fmt::format("\n{} ({}): {}\n  {}\n", result.claim.id, result.claim.source, name_of(result.verdict),
                        result.claim.statement);
    for (const std::string& line : explain(result)) text += "  " + line + '\n';
  }
  return fmt::format("{}\n{}\n", text, summary(report, standard));
}

}  // namespace fedq::claims
