#pragma once

#include "fedq/mdp/file.hpp"
#include "fedq/report/exponent.hpp"
#include "fedq/report/figure.hpp"
#include "fedq/report/player.hpp"

/// How a learner's results grow with one parameter.
namespace fedq::reports {

inline constexpr Count default_sweep_paths = 10;

/// `name` is a parameter of the model, or one of the run: agents, episodes, samples or byzantine.
struct Axis {
  std::string name;
  std::vector<Rational> values;
};

/// A model for each value, or one for all if the axis is the run's. `source` is as for `load_mdp`. Any model has the
/// parameters discount and horizon, and a family has its own, which `source` may give or leave out.
std::vector<LoadedMdp> models_along(const Axis& axis, const std::string& source, const ModelOptions& options = {},
                                    std::istream& standard_input = std::cin);

struct SweepRequest {
  Axis axis;
  std::vector<Algorithm> algorithms;           // by default that of `run`
  RunRequest run{.end = default_sweep_paths};  // at every point; its patience is for them all
  Progress progress;
};

/// One result of the paths, at every value.
struct Measure {
  std::string name;                          // regret or error, rounds, or scalars
  std::vector<std::vector<double>> results;  // by value and then by path
  std::vector<Spread> spreads;               // by value
  Exponent exponent;
};

struct SweepSeries {
  std::string algorithm;
  std::vector<Given> settings;  // by value
  std::vector<Measure> measures;
};

struct Sweep {
  Axis axis;
  std::uint64_t seed = 0;
  Count paths = 0;
  std::vector<std::string> notes;
  std::vector<SweepSeries> series;
};

/// Plays all the paths of all the points, on all cores. Each is the path that `simulate` plays with those settings.
/// Beside algorithms that take several agents, one that has a single agent keeps to it.
Sweep sweep(const std::vector<LoadedMdp>& models, const SweepRequest& request);

std::string to_table(const Sweep& sweep);
std::string html_tables(const Sweep& sweep);
std::string to_json(const Sweep& sweep);
/// A row for each algorithm and value.
std::string to_csv(const Sweep& sweep);
/// A panel for each measure that has a finite median.
figures::Figure to_figure(const Sweep& sweep);
/// Names and contents: index.html, the numbers, and the figure as SVG and PDF, whole and by panel.
std::vector<std::pair<std::string, std::string>> report_files(const Sweep& sweep, std::string_view model_name);

}  // namespace fedq::reports
