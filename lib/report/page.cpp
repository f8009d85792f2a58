#include "fedq/report/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "claim_figures.hpp"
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
.wide { overflow-x: auto; font-size: .9rem; } .wide td { white-space: nowrap; }
img { max-width: 100%; }
figure { margin: 1rem 0 2.5rem; }
section { border-top: 1px solid #ccc; margin-top: 1.5rem; }
.holds { color: #00694c; } .refuted, .violated, .outgrown { color: #a33c00; } .vacuous, .undecided, .aside { color: #666; }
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

std::string plots(const Result& result) {
  std::string html;
  try {
    for (const figures::Figure& figure : figures_of(result)) {
      html += fmt::format(R"(<figure>{}<figcaption class="aside">{}</figcaption></figure>)",
                          image(draw(figure, figures::Format::svg), figure.title), escaped(figure.caption));
    }
  } catch (const InputError& error) {  // the verdicts are worth having without them
    html += fmt::format(R"(<p class="aside">No plot: {}</p>)", escaped(error.what()));
  }
  return html;
}

/// A cell under the heading "verdict" is styled as one.
std::string html_table(const claims::Rows& rows) {
  std::string html = R"(<div class="wide"><table><tr>)";
  for (const std::string& name : rows.front()) html += "<th>" + escaped(name);
  for (const auto& row : std::span(rows).subspan(1)) {
    html += "\n<tr>";
    for (std::size_t i = 0; i < row.size(); ++i)
      html += fmt::format(fmt::runtime(rows.front()[i] == "verdict" ? R"(<td class="{0}">{0})" : "<td>{0}"),
                          escaped(row[i]));
  }
  return html + "</table></div>\n";
}

std::string verdict_table(const claims::Report& report) {
  std::string html =
      R"(<table><tr><th>Claim<th>Verdict<th class="number">Cases<th class="number">Tightest<th class="number">Up to<th>Remark)";
  for (const Result& result : report.results) {
    html += fmt::format(
        R"(<tr{0}><td><a href="#{1}">{1}</a></td><td class="{2}">{2}</td><td class="number">{3}<td class="number">{4})"
        R"(<td class="number">{5}<td class="aside">{6}{7})",
        is_acceptable(result, report.standard) ? "" : R"( class="unacceptable")", escaped(result.claim.id),
        name_of(result.verdict), result.cases, result.tightest ? fmt::format("{:.4g}", result.tightest->ratio) : "",
        describe(result.extent, result.claim), escaped(remark(result)), '\n');
  }
  return html + "</table>\n";
}

std::string by_case(const Result& result) {
  claims::Rows rows = case_table(result);
  if (rows.empty()) return "";
  rows.front().emplace_back("remark");
  for (std::size_t i = 1; i < rows.size(); ++i) rows[i].push_back(result.findings[i - 1].reason);
  return "<details><summary>By case</summary>" + html_table(rows) + "</details>";
}

std::string section(const Result& result) {
  const claims::Claim& claim = result.claim;
  std::string html = fmt::format(
      R"(<section id="{0}"><h3>{0}: <span class="{1}">{1}</span>{6}</h3><p>{2}</p><p class="aside">{3}; {4}. {5}</p>)",
      escaped(claim.id), name_of(result.verdict), escaped(claim.statement), escaped(claim.source), name_of(claim.kind),
      escaped(fmt::format("{}", fmt::join(conditions_of(claim), "; "))),
      result.waived.empty() ? "" : ", with hypotheses waived");
  if (const auto lines = explain(result); !lines.empty())
    html += fmt::format("<pre>{}</pre>", escaped(fmt::format("{}", fmt::join(lines, "\n"))));
  return html + plots(result) + by_case(result) + "</section>\n";
}

}  // namespace

std::string to_page(std::string_view title, const std::vector<std::string>& notes, const claims::Report& report,
                    const std::vector<Drawing>& drawings) {
  std::string html = fmt::format("{0}<title>{1}</title>\n<h1>{1}</h1>\n", head, escaped(title));
  for (const std::string& note : notes) html += fmt::format("<p class=\"aside\">{}</p>\n", escaped(note));
  if (const auto lines = waiver_lines(report); !lines.empty())
    html += fmt::format("<h2>Waived</h2>\n<pre>{}</pre>\n", escaped(fmt::format("{}", fmt::join(lines, "\n"))));
  if (!report.results.empty()) {
    html += fmt::format(
        "<h2>Verdicts</h2>\n<p>{}. <em>Holds</em> is evidence from the cases tried, and not a proof. "
        "<em>Tightest</em> is the greatest ratio of left side to bound.</p>\n{}",
        escaped(summary(report, report.standard)), verdict_table(report));
  }
  if (const claims::Rows exponents = exponent_table(report); !exponents.empty()) {
    html +=
        "<h2>Exponents</h2>\n<p>Each cell has the measured exponent and in brackets the stated one, or else by how "
        "much the measured one is greater. It is from the ladder on which the claim has least to spare.</p>\n" +
        html_table(exponents);
  }
  for (const auto& [figure, svg] : drawings) {
    html += fmt::format("<h2>{}</h2>\n<figure>{}<figcaption>{}</figcaption></figure>\n", escaped(figure.title),
                        image(svg, figure.title), escaped(figure.caption));
    if (!figure.table.empty()) html += html_table(figure.table);
  }
  std::vector<std::string> sections(report.results.size());
  in_parallel(std::ssize(sections), [&](Count i) { sections[i] = section(report.results[i]); });
  return fmt::format("{}{}{}</html>\n", html, sections.empty() ? "" : "<h2>Claims</h2>\n", fmt::join(sections, ""));
}

}  // namespace fedq::reports
