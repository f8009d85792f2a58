#include <fmt/ranges.h>

#include "fedq/core/version.hpp"
#include "fedq/number/text.hpp"
#include "fedq/report/page.hpp"
#include "fedq/report/sweep.hpp"
#include "line.hpp"
#include "markup.hpp"

// A sweep as a table, JSON, CSV and a page.
namespace fedq::reports {
namespace {

using Cells = std::vector<std::vector<std::string>>;

/// JSON has no infinity, so it is a string, as in a path's result. NaN becomes null.
Json json_number(double x) { return std::isinf(x) ? Json(fmt::format("{}", x)) : Json(x); }

Json json_estimate(const char* name, std::optional<double> centre, const std::optional<Range>& band) {
  return {{name, centre ? json_number(*centre) : Json()},
          {"low", band ? json_number(band->low) : Json()},
          {"high", band ? json_number(band->high) : Json()}};
}

std::string csv_estimate(std::optional<double> centre, const std::optional<Range>& band) {
  return (centre ? fmt::format(",{}", *centre) : ",") + (band ? fmt::format(",{},{}", band->low, band->high) : ",,");
}

std::string spread_cell(const Spread& spread) {
  return fmt::format("{:.5g}", spread.median) +
         (spread.band ? fmt::format(" ({:.5g} to {:.5g})", spread.band->low, spread.band->high) : "");
}

std::string exponent_cell(const Exponent& exponent) {
  if (!exponent.slope) return "none";
  return fmt::format("{:.3f}", *exponent.slope) +
         (exponent.band ? fmt::format(" ({:.3f} to {:.3f})", exponent.band->low, exponent.band->high) : "");
}

/// The heading, a row for each value, and the exponents.
Cells cells_of(const Axis& axis, const SweepSeries& series) {
  Cells rows{{axis.name}};
  for (const Rational& value : axis.values) rows.push_back({to_text(value)});
  rows.push_back({"exponent"});
  for (const Measure& measure : series.measures) {
    rows.front().push_back(measure.name);
    for (std::size_t row = 1; const Spread& spread : measure.spreads) rows[row++].push_back(spread_cell(spread));
    rows.back().push_back(exponent_cell(measure.exponent));
  }
  return rows;
}

/// The algorithm, and those of its settings that are the same at every value.
std::string series_title(const SweepSeries& series) {
  std::string title = series.algorithm;
  for (const auto& setting : series.settings.front()) {
    const auto has_it = [&](const Given& other) { return std::ranges::count(other, setting) > 0; };
    if (std::ranges::all_of(series.settings, has_it)) title += fmt::format(", {} {}", setting.first, setting.second);
  }
  return title;
}

std::vector<std::string> missing_exponents(const SweepSeries& series) {
  std::vector<std::string> lines;
  for (const Measure& measure : series.measures) {
    const Exponent& exponent = measure.exponent;
    if (!exponent.band)
      lines.push_back(
          fmt::format("{} has no {}: {}", measure.name, exponent.slope ? "band" : "exponent", exponent.reason));
  }
  return lines;
}

std::vector<std::string> sweep_heading(const Sweep& sweep) {
  std::vector lines{fmt::format("fedq {}, seed {}, paths {}", version(), sweep.seed, sweep.paths)};
  lines.insert(lines.end(), sweep.notes.begin(), sweep.notes.end());
  lines.emplace_back("medians (10% to 90% of the paths), and slopes of their logarithms (95% confidence)");
  return lines;
}

}  // namespace

std::string html_tables(const Sweep& sweep) {
  std::string html;
  for (const SweepSeries& series : sweep.series) {
    html += fmt::format("<h3>{}</h3>\n<table>", escaped(series_title(series)));
    for (const char* tag = "th"; const auto& row : cells_of(sweep.axis, series)) {
      html += "<tr>";
      for (const std::string& cell : row) html += fmt::format(R"(<{} class="number">{})", tag, escaped(cell));
      tag = "td";
    }
    html += "</table>\n";
    for (const std::string& line : missing_exponents(series))
      html += fmt::format("<p class=\"aside\">{}</p>\n", escaped(line));
  }
  return html;
}

std::string to_table(const Sweep& sweep) {
  std::string text = fmt::format("{}\n", fmt::join(sweep_heading(sweep), "\n"));
  for (const SweepSeries& series : sweep.series) {
    text += '\n' + series_title(series) + '\n';
    const Cells rows = cells_of(sweep.axis, series);
    std::vector<std::size_t> widths(rows.front().size());
    for (const auto& row : rows) {
      for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    for (const auto& row : rows) {
      for (std::size_t i = 0; i + 1 < row.size(); ++i) text += fmt::format("{:<{}}  ", row[i], widths[i]);
      text += row.back() + '\n';
    }
    for (const std::string& line : missing_exponents(series)) text += line + '\n';
  }
  return text;
}

std::string to_json(const Sweep& sweep) {
  Json all = Json::array();
  for (const SweepSeries& series : sweep.series) {
    Json points = Json::array();
    for (std::size_t i = 0; const Rational& value : sweep.axis.values) {
      const bool is_whole = denominator(value) == 1 && abs(value) <= std::numeric_limits<Count>::max();
      Json point{{"value", is_whole ? Json(numerator(value).convert_to<Count>()) : Json(to_double(value))},
                 {"exact_value", to_text(value)}};
      for (const Measure& measure : series.measures)
        point[measure.name] = json_estimate("median", measure.spreads[i].median, measure.spreads[i].band);
      for (const auto& [name, text] : series.settings[i++]) point["settings"][name] = text;
      points.push_back(point);
    }
    Json exponents;
    for (const Measure& measure : series.measures) {
      exponents[measure.name] = json_estimate("slope", measure.exponent.slope, measure.exponent.band);
      if (!measure.exponent.band) exponents[measure.name]["reason"] = measure.exponent.reason;
    }
    all.push_back({{"algorithm", series.algorithm}, {"points", points}, {"exponents", exponents}});
  }
  return to_line({{"version", version()},
                  {"seed", sweep.seed},
                  {"paths", sweep.paths},
                  {"over", sweep.axis.name},
                  {"notes", sweep.notes},
                  {"series", all}});
}

std::string to_csv(const Sweep& sweep) {
  std::string text = "algorithm,parameter,value";
  for (const Measure& measure : sweep.series.at(0).measures)
    text += fmt::format(",{0}_median,{0}_low,{0}_high,{0}_slope,{0}_slope_low,{0}_slope_high", measure.name);
  for (const SweepSeries& series : sweep.series) {
    for (std::size_t i = 0; i < sweep.axis.values.size(); ++i) {
      text += fmt::format("\n{},{},{}", figures::csv_text(series.algorithm), figures::csv_text(sweep.axis.name),
                          to_double(sweep.axis.values[i]));
      for (const Measure& measure : series.measures) {
        text += csv_estimate(measure.spreads[i].median, measure.spreads[i].band) +
                csv_estimate(measure.exponent.slope, measure.exponent.band);
      }
    }
  }
  return text + '\n';
}

std::vector<std::pair<std::string, std::string>> report_files(const Sweep& sweep, std::string_view model_name) {
  const figures::Figure figure = to_figure(sweep);
  const std::string svg = draw(figure, figures::Format::svg);
  std::string page = to_page(fmt::format("A sweep of {}", model_name), sweep_heading(sweep), {}, {{figure, svg}});
  page.insert(page.rfind("</html>"), html_tables(sweep));
  std::vector<std::pair<std::string, std::string>> files{{"index.html", page},
                                                         {"sweep.json", to_json(sweep)},
                                                         {"sweep.svg", svg},
                                                         {"sweep.pdf", draw(figure, figures::Format::pdf)}};
  for (const figures::Panel& panel : figure.panels) {
    files.emplace_back(panel.name + ".svg", draw({.panels = {panel}}, figures::Format::svg));
    files.emplace_back(panel.name + ".pdf", draw({.panels = {panel}}, figures::Format::pdf));
  }
  return files;
}

}  // namespace fedq::reports
