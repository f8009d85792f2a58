#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fedq::figures {

struct Point {
  double x = 0;
  double y = 0;
  double low = y;  // of the band
  double high = y;
};

enum class Style : std::uint8_t { band, dashes, dots, marked_band };

struct Series {
  std::string label;  // empty for none in the key
  std::vector<Point> points;
  Style style = Style::band;
  int colour = -1;  // by default the next one
};

struct Panel {
  std::string name;
  std::string x_label;
  std::string y_label;
  bool log_x = true;
  bool log_y = false;
  std::vector<Series> series;
  /// If given, x is labelled at these where there is room, both axes hug the data, and the name is not drawn.
  std::vector<double> x_marks;
};

struct Figure {
  std::string title;
  std::string caption;
  std::vector<Panel> panels;
  std::vector<std::vector<std::string>> table;  // if any, shown under the caption; the first row is its head
};

enum class Format : std::uint8_t { svg, pdf };

/// Draws with gnuplot. Labels reach it as plain text.
std::string draw(const Figure& figure, Format format);

/// Refuses if gnuplot is missing, so that this is known before a long run.
void require_gnuplot();

/// A quoted field that no spreadsheet takes for a formula.
std::string csv_text(const std::string& text);

/// A row for each point.
std::string to_csv(const Figure& figure);

}  // namespace fedq::figures
