#include "fedq/report/figure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <span>
#include <utility>

#include "fedq/core/error.hpp"
#include "fedq/io/process.hpp"

namespace fedq::figures {
namespace {

// The Okabe-Ito colours, which stay apart for colour-blind readers.
constexpr std::array colours{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#555555"};

/// Within single quotes gnuplot expands nothing. Control characters could end the line, so they become spaces.
std::string gnuplot_text(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return fmt::format("'{}' noenhanced", boost::replace_all_copy(text, "'", "''"));
}

std::string axis(char name, const std::string& label, bool logarithmic) {
  return fmt::format("set {0}label {1}\n{2}set logscale {0}\nset format {0} '{3}'\nunset m{0}tics\n", name,
                     gnuplot_text(label), logarithmic ? "" : "un", logarithmic ? "10^{%T}" : "%h");
}

/// gnuplot's own choice crowds a narrow panel.
std::string tic_spacing(std::span<const double> xs, bool logarithmic) {
  if (xs.empty()) return "autofreq";
  const auto [least, most] = std::ranges::minmax(xs);
  if (logarithmic) return most > 1e7 * least ? "1000" : "autofreq";
  return most > 1e4 ? fmt::format("{}", most / 2) : "autofreq";
}

/// 250, 0.01 or 3×10^{7}.
std::string tic_text(double x, bool as_power) {
  if (!as_power || x == 0) return x < 1 ? fmt::format("{:.4g}", x) : fmt::format("{:g}", x);
  const std::string text = fmt::format("{:.2e}", x);
  const std::size_t e = text.find('e');
  std::string digits = text.substr(0, text.find_last_not_of('0', e - 1) + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return fmt::format("{}10^{{{}}}", digits == "1" ? "" : digits + "×", std::stoi(text.substr(e + 1)));
}

/// Powers of ten, or where those are too few, round numbers between them.
std::vector<double> logarithmic_marks(double least, double most) {
  const double decades = std::log10(most / least);
  const int stride = 1 + static_cast<int>(decades / 6);
  std::vector<double> marks;
  for (int power = static_cast<int>(std::floor(std::log10(least))); power <= std::log10(most); ++power) {
    for (const double digit : {1., 1.5, 2., 3., 5., 7.}) {
      const bool is_wanted = digit == 1 || decades < 1 || (decades < 2.2 && (digit == 2 || digit == 5));
      if (is_wanted && power % stride == 0) marks.push_back(digit * std::pow(10, power));
    }
  }
  return marks;
}

/// A range a little wider than the data, and those of the marks that do not crowd the one before.
std::string snug_axis(char name, std::span<const double> data, bool logarithmic, std::vector<double> marks) {
  const auto scaled = [&](double x) { return logarithmic ? std::log10(x) : x; };
  const auto unscaled = [&](double x) { return logarithmic ? std::pow(10, x) : x; };
  const auto [least, most] = std::ranges::minmax(data);
  const double width = scaled(most) - scaled(least);
  const double narrowest =
      logarithmic ? (marks.empty() || width == 0 ? 0.5 : 0) : (width == 0 ? 1 + std::abs(most) : 0);
  const double margin = std::max(width / 20, (narrowest - width) / 2);
  const double from = unscaled(scaled(least) - margin);
  const double to = unscaled(scaled(most) + margin);
  if (marks.empty() && logarithmic) marks = logarithmic_marks(from, to);
  std::ranges::sort(marks);
  const bool as_powers = logarithmic && (most >= 1e5 || least < 1e-4);
  std::vector<std::string> tics;
  double taken = -std::numeric_limits<double>::infinity();
  for (const double mark : marks) {
    const std::string text = tic_text(mark, as_powers);
    const auto letters = static_cast<double>(text.size() - (text.ends_with('}') ? 3 : 0));
    const double half = name == 'x' ? width * 0.019 * (letters + 1) : 0;
    if (scaled(mark) - half < taken) continue;
    taken = scaled(mark) + half;
    tics.push_back(fmt::format("'{}' {:e}", text, mark));
  }
  return fmt::format("set {0}range [{1:.17e}:{2:.17e}]\nset {0}tics {3}\n", name, from, to,
                     tics.empty() ? "autofreq" : fmt::format("({})", fmt::join(tics, ", ")));
}

std::string script_of(const Panel& panel, bool has_title) {
  std::string script = axis('x', panel.x_label, panel.log_x) + axis('y', panel.y_label, panel.log_y);
  if (has_title && panel.x_marks.empty()) script += fmt::format("set title {}\n", gnuplot_text(panel.name));
  std::size_t labels = 0;
  std::size_t columns = 2;
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Series& series : panel.series) {
    labels += series.label.empty() ? 0 : 1;
    if (series.label.size() > 18) columns = 1;
    for (const Point& point : series.points) {
      xs.push_back(point.x);
      ys.insert(ys.end(), {point.low, point.high});
    }
  }
  script += fmt::format("set bmargin {}\nset key maxcols {}\nset xtics {}\n", 4 + (labels + columns - 1) / columns,
                        columns, tic_spacing(xs, panel.log_x));
  if (!panel.x_marks.empty() && !ys.empty())
    script += snug_axis('x', panel.x_marks, panel.log_x, panel.x_marks) + snug_axis('y', ys, panel.log_y, {});
  std::vector<std::string> plots;
  for (int number = 0; const Series& series : panel.series) {
    const std::string data = fmt::format("$data{}", number);
    script += data + " << END\n";
    for (const auto& [x, y, low, high] : series.points) script += fmt::format("{} {} {} {}\n", x, y, low, high);
    script += "END\n";
    const int look = series.colour < 0 ? number : series.colour;
    const char* colour = colours.at(look % colours.size());
    constexpr std::array point_types{7, 5, 9, 13, 11, 6, 4};  // which tell the lines apart in grey too
    const std::array<std::string, 4> styles{
        "lines linewidth 2", "lines linewidth 1.3 dashtype 2", "points pointtype 7 pointsize 0.6",
        fmt::format("linespoints linewidth 2 pointsize 0.7 pointtype {}", point_types.at(look % point_types.size()))};
    if (series.style == Style::band || series.style == Style::marked_band)
      plots.push_back(fmt::format("{} using 1:3:4 with filledcurves linecolor '{}' notitle", data, colour));
    plots.push_back(fmt::format("{} using 1:2 with {} linecolor '{}' title {}", data,
                                styles.at(static_cast<std::size_t>(series.style)), colour, gnuplot_text(series.label)));
    ++number;
  }
  return script + fmt::format("plot {}\n", fmt::join(plots, ", ")) +
         (panel.x_marks.empty() ? "" : "set autoscale xy\nset autoscale xfix\nset ytics autofreq\n");
}

std::string run_gnuplot(const std::string& script) {
  io::Finished run;
  try {
    // From 1.18 on, cairo compresses a PDF's date unless it is told this, and the date could then not be blanked.
    run = io::run_program({"gnuplot", "--default-settings"}, script, {"CAIRO_DEBUG_PDF=1"});
  } catch (const InputError& error) {
    refuse("{}; it draws the figures, and on Debian it is in gnuplot-nox", error.what());
  }
  // gnuplot does not notice a full disk, so the end of the drawing is checked.
  const std::size_t end = run.output.size() - std::min<std::size_t>(run.output.size(), 16);
  if (!run.succeeded ||
      (run.output.find("</svg>", end) == std::string::npos && run.output.find("%%EOF", end) == std::string::npos))
    refuse("gnuplot failed to draw a figure: {}", run.errors);
  return run.output;
}

}  // namespace

std::string draw(const Figure& figure, Format format) {
  const std::size_t panels = figure.panels.size();
  const double inches = panels == 1 ? 5.2 : 4.4 * static_cast<double>(panels);
  std::string script =
      format == Format::svg
          ? fmt::format("set terminal svg size {:.0f},370 font 'sans-serif,13' background 'white'\n", 100 * inches)
          : fmt::format("set terminal pdfcairo size {},3.7 font 'sans,13'\n", inches);
  script += fmt::format(
      "set encoding utf8\nset style fill transparent solid 0.2 noborder\nset grid linecolor '#dddddd' linetype 1\nset "
      "border 3\n"
      "set tics nomirror\nset autoscale xfix\nset key bmargin center horizontal maxcols 2 Left reverse samplen 2\nset "
      "rmargin 3\n"
      "set multiplot layout 1,{}\n",
      panels);
  for (const Panel& panel : figure.panels) script += script_of(panel, panels > 1);
  std::string drawing = run_gnuplot(script + "unset multiplot\n");
  // Blank the time out, at the same length, so that the same run gives the same bytes.
  if (const std::size_t date = drawing.rfind("/CreationDate ("); format == Format::pdf && date != std::string::npos) {
    const std::size_t length = drawing.find(')', date) + 1 - date;
    drawing.replace(date, length, length, ' ');
  }
  return drawing;
}

void require_gnuplot() { draw({.panels = {{.series = {{.points = {{1, 1}, {2, 2}}}}}}}, Format::svg); }

std::string csv_text(const std::string& text) {
  return fmt::format("\"{}{}\"", text.find_first_of("=+-@\t\r") == 0 ? "'" : "",
                     boost::replace_all_copy(text, "\"", "\"\""));
}

std::string to_csv(const Figure& figure) {
  std::string text = "panel,series,x,median,p10,p90\n";
  for (const Panel& panel : figure.panels) {
    for (const Series& series : panel.series) {
      for (const auto& [x, y, low, high] : series.points) {
        text += fmt::format("{},{},{},{},{},{}\n", csv_text(panel.name), csv_text(series.label), x, y, low, high);
      }
    }
  }
  return text;
}

}  // namespace fedq::figures
