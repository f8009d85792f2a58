#include <fmt/ranges.h>

#include "fedq/claims/columns.hpp"

namespace fedq::claims {

std::string in_columns(const Rows& rows, std::string_view indent) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows)
    std::ranges::transform(row, widths, widths.begin(),
                           [](const auto& cell, auto most) { return std::max(cell.size(), most); });
  std::string text;
  for (const auto& row : rows) {
    text += indent;
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("{:<{}}  ", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

Rows case_table(const Result& result) {
  if (result.findings.empty() || result.claim.on_runs() == nullptr) return {};
  Rows rows{{"sizes", "up to", "delta", "allowance", "paths", "failures", "tightest", "verdict", "case"}};
  for (const Finding& finding : result.findings) {
    std::vector<std::string> sizes;
    sizes.reserve(finding.setting.sizes.size());
    for (const auto& [letter, size] : finding.setting.sizes) sizes.push_back(fmt::format("{}={}", letter, size));
    rows.push_back({fmt::format("{}", fmt::join(sizes, " ")), describe(finding.extent, result.claim),
                    finding.setting.delta ? fmt::format("{:.3g}", *finding.setting.delta) : "-",
                    fmt::format("{:.3g}", finding.allowance), std::to_string(finding.paths),
                    std::to_string(finding.failures),
                    finding.tightest ? fmt::format("{:.4g}", finding.tightest->ratio) : "-",
                    std::string(name_of(finding.verdict)), finding.case_name});
  }
  return rows;
}

Rows exponent_table(const Report& report) {
  Rows rows{{"claim"}};
  const auto rounded = [](double x) { return std::round(10 * x) / 10 + 0.0; };  // never "-0.0"
  for (const Result& result : report.results) {
    std::map<std::string, const Climb*> hardest;
    for (const Climb& climb : result.ladders) {
      const bool is_stated = result.claim.exponents.empty() || result.claim.exponents.contains(climb.scale());
      if (!is_stated && climb.trend != Trend::growing) continue;
      if (std::ranges::count(rows.front(), climb.scale()) == 0) rows.front().push_back(climb.scale());
      const Climb*& best = hardest[climb.scale()];
      if (best == nullptr || climb.judged.slope > best->judged.slope) best = &climb;
    }
    if (hardest.empty()) continue;
    std::vector<std::string> row{result.claim.id};
    for (const std::string& scale : std::span(rows.front()).subspan(1)) {
      const Climb* climb = hardest[scale];
      std::string& cell = row.emplace_back();
      if (climb == nullptr) continue;
      const auto stated = result.claim.exponents.find(scale);
      cell = stated == result.claim.exponents.end()
                 ? fmt::format("{:+.1f}", rounded(climb->judged.slope))
                 : fmt::format("{:.1f} ({:g})", rounded(stated->second + climb->judged.slope), stated->second);
      if (climb->trend == Trend::open) cell += "?";
    }
    rows.push_back(std::move(row));
  }
  for (auto& row : rows) row.resize(rows.front().size());
  return rows.size() > 1 ? rows : Rows();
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
  if (const Rows rows = exponent_table(report); !rows.empty())
    text += "\nexponents: measured (stated), or by how much the measured one is greater\n" + in_columns(rows, "");
  for (const Result& result : report.results) {
    if (!explain_all && is_acceptable(result, standard) && !result.worst_case) continue;
    text += fmt::format("\n{} ({}): {}{}\n  {}\n", result.claim.id, result.claim.source, name_of(result.verdict),
                        result.waived.empty() ? "" : ", with hypotheses waived", result.claim.statement);
    for (const std::string& line : explain(result)) text += "  " + line + '\n';
    if (const Rows rows = case_table(result); explain_all && !rows.empty()) text += '\n' + in_columns(rows, "  ");
  }
  if (const auto lines = waiver_lines(report); !lines.empty()) text += fmt::format("\n{}\n", fmt::join(lines, "\n"));
  return fmt::format("{}\n{}\n", text, summary(report, standard));
}

}  // namespace fedq::claims
