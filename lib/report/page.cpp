#include "fedq/report/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fedq/core/error.hpp"
#include "fedq/core/parallel.hpp"
#include "markup.hpp"

namespace fedq::reports {
namespace {

using claims::Result;

constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: white; max-width: 66rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .15rem .7rem .15rem 0; border-bottom: 1px solid #e4e4e4; }
td:first-child a { white-space: nowrap; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
pre { background: #f5f5f5; padding: .7rem; white-space: pre-wrap; overflow-wrap: anywhere; font-size: .85rem; }
img { max-width: 100%; }
figure { margin: 1rem 0 2.5rem; }
section { border-top: 1px solid #ccc; margin-top: 1.5rem; }
.holds { color: #00694c; } .refuted, .violated { color: #a33c00; } .vacuous, .undecided, .aside { color: #666; }
.unacceptable { background: #ffe9dc; font-weight: 600; }
</style>
)";

/// As an image, a drawing can run nothing, and its ids cannot clash with another's.
std::string image(const std::string& svg, std::string_view description) {
  std::string data;
  char last = ' ';
  for (char c : svg) {
    if (c == '\n' || c == '\t') c = ' ';
    if (std::exchange(last, c) == ' ' && c == ' ') continue;
    const bool is_plain = c >= ' ' && std::string_view("%#\"&<>\x7f").find(c) == std::string_view::npos;
    data += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return fmt::format(R"(<img alt="{}" src="data:image/svg+xml,{}">)", escaped(description), data);
}

/// The tightest comparison of each case, against the line on which the bound would be met.
std::string observed_against_bound(const Result& result) {
  figures::Series cases{"the tightest point of a case", {}, figures::Style::dots};
  for (const claims::Finding& finding : result.findings) {
    if (finding.tightest && finding.tightest->left > 0)
      cases.points.push_back({finding.tightest->right, finding.tightest->left});
  }
  if (cases.points.empty()) return "";
  const double least = std::ranges::min(cases.points, {}, &figures::Point::x).x / 10;
  const double most = std::ranges::max(cases.points, {}, &figures::Point::x).x * 10;
  const figures::Series diagonal{"equality", {{least, least}, {most, most}}, figures::Style::dashes};
  try {
    return image(draw({.panels = {{"", "bound", "observed", true, true, {cases, diagonal}}}}, figures::Format::svg),
                 "observed against bound for " + result.claim.id);
  } catch (const InputError& error) {  // the verdicts are worth having without it
    return fmt::format(R"(<p class="aside">No plot: {}</p>)", escaped(error.what()));
  }
}

/// The columns that the table of claims and that of a claim's cases share.
std::string heading_row(std::string_view first, std::string_view counted) {
  return fmt::format(
      R"(<tr><th>{}<th>Verdict<th class="number">{}<th class="number">Tightest<th class="number">Up to<th>Remark)",
      first, counted);
}

/// All but the first cell of a row, from a result or a finding.
std::string cells(const auto& row, Count count, const claims::Claim& claim, std::string_view note) {
  return fmt::format(
      R"(<td class="{0}">{0}</td><td class="number">{1}<td class="number">{2}<td class="number">{3}<td class="aside">{4})",
      name_of(row.verdict), count, row.tightest ? fmt::format("{:.4g}", row.tightest->ratio) : "",
      describe(row.extent, claim), escaped(note));
}

std::string verdict_table(const claims::Report& report) {
  std::string html = "<table>" + heading_row("Claim", "Cases");
  for (const Result& result : report.results) {
    html += fmt::format("<tr{0}><td><a href=\"#{1}\">{1}</a></td>{2}\n",
                        is_acceptable(result, report.standard) ? "" : R"( class="unacceptable")",
                        escaped(result.claim.id), cells(result, result.cases, result.claim, remark(result)));
  }
  return html + "</table>\n";
}

std::string section(const Result& result) {
  const claims::Claim& claim = result.claim;
  std::string html = fmt::format(
      R"(<section id="{0}"><h3>{0}: <span class="{1}">{1}</span></h3><p>{2}</p><p class="aside">{3}; {4}. {5}</p>)",
      escaped(claim.id), name_of(result.verdict), escaped(claim.statement), escaped(claim.source), name_of(claim.kind),
      escaped(fmt::format("{}", fmt::join(conditions_of(claim), "; "))));
  if (const auto lines = explain(result); !lines.empty())
    html += fmt::format("<pre>{}</pre>", escaped(fmt::format("{}", fmt::join(lines, "\n"))));
  html += observed_against_bound(result);
  if (result.findings.empty()) return html + "</section>\n";
  html += "<details><summary>By case</summary><table>" + heading_row("Case", "Paths");
  for (const claims::Finding& finding : result.findings)
    html += "<tr><td>" + escaped(finding.case_name) + "</td>" + cells(finding, finding.paths, claim, finding.reason);
  return html + "</table></details></section>\n";
}

}  // namespace

std::string to_page(std::string_view title, const std::vector<std::string>& notes, const claims::Report& report,
                    const std::vector<Drawing>& drawings) {
  std::string html = fmt::format("{0}<title>{1}</title>\n<h1>{1}</h1>\n", head, escaped(title));
  for (const std::string& note : notes) html += fmt::format("<p class=\"aside\">{}</p>\n", escaped(note));
  if (!report.results.empty()) {
    html += fmt::format(
        "<h2>Verdicts</h2>\n<p>{}. <em>Holds</em> is evidence from the cases tried, and not a proof. "
        "<em>Tightest</em> is the greatest ratio of left side to bound.</p>\n{}",
        escaped(summary(report, report.standard)), verdict_table(report));
  }
  for (const auto& [figure, svg] : drawings) {
    html += fmt::format("<h2>{}</h2>\n<figure>{}<figcaption>{}</figcaption></figure>\n", escaped(figure.title),
                        image(svg, figure.title), escaped(figure.caption));
  }
  std::vector<std::string> sections(report.results.size());
  in_parallel(std::ssize(sections), [&](Count i) { sections[i] = section(report.results[i]); });
  return fmt::format("{}{}{}</html>\n", html, sections.empty() ? "" : "<h2>Claims</h2>\n", fmt::join(sections, ""));
}

}  // namespace fedq::reports
