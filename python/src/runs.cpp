#include "fedq/request/runs.hpp"

#include <mutex>

#include "call.hpp"
#include "convert.hpp"
#include "fedq/catalogue/papers.hpp"

namespace fedq::python {
namespace {

constexpr Count most_kept_entries = 20'000'000;

struct Played {
  std::string lines;  // the settings, and then a result for each path
  Shape shape;
  std::map<Count, std::pair<std::vector<double>, std::vector<double>>> tables;  // Q and V, by path
};

trace::Sink sink_of(const py::object& write) {
  if (write.is_none()) return {};
  return [held = Held(write)](std::string_view text) { with_gil([&] { held.get()(text); }); };
}

Played play(request::Request asked, const py::object& write_trace, const py::object& write_csv) {
  Played played;
  std::mutex mutex;
  reports::Logs logs{.trace = sink_of(write_trace), .csv = sink_of(write_csv)};
  logs.tables = [&](Count path, const Shape& shape, std::vector<double> q, std::vector<double> v) {
    if (path > most_kept_entries / std::ssize(q) && !asked.settings.has(request::setting::path)) return;
    const std::scoped_lock lock(mutex);
    played.shape = shape;
    played.tables[path] = {std::move(q), std::move(v)};
  };
  call("playing", [&](const Progress& progress) {
    asked.progress = progress;
    played.lines = simulate(asked, papers(), reports::Wording::first_shard, logs).results;
  });
  return played;
}

py::object tables_at(const Played& played, Count path) {
  const auto found = played.tables.find(path);
  if (found == played.tables.end()) return py::none();
  const auto& [q, v] = found->second;
  const py::ssize_t states = played.shape.states;
  const py::ssize_t steps = std::ssize(v) / states;
  return py::make_tuple(to_array(q, {steps, states, played.shape.actions}), to_array(v, {steps, states}));
}

py::list panels_of(const reports::Sweep& sweep) {
  py::list panels;
  for (const figures::Panel& panel : to_figure(sweep).panels) {
    py::list lines;
    for (const figures::Series& series : panel.series) {
      py::list points;
      for (const auto& [x, y, low, high] : series.points) points.append(py::make_tuple(x, y, low, high));
      lines.append(py::make_tuple(series.label, series.colour, points));
    }
    panels.append(py::make_tuple(panel.x_label, panel.y_label, panel.log_x, panel.log_y, lines));
  }
  return panels;
}

}  // namespace

void bind_runs(py::module_& module) {
  py::class_<Played>(module, "Played")
      .def("lines", [](const Played& x) { return py::bytes(x.lines); })
      .def("tables", tables_at);
  module.def("simulate", play);
  module.def("fraction",
             [](const std::string& text) { return Rational(text); });  // Python limits the digits that it reads
  module.def("result_table", [](const std::vector<std::string>& lines) {
    std::string table;
    std::ranges::for_each(lines, shard_joiner(reports::Wording::table, [&](std::string_view text) { table += text; }));
    return table;
  });

  using Sweep = const reports::Sweep&;
  py::class_<reports::Sweep>(module, "Sweep")
      .def("json", [](Sweep x) { return to_json(x); })
      .def("csv", [](Sweep x) { return to_csv(x); })
      .def("table", [](Sweep x) { return py::bytes(to_table(x)); })
      .def("html", [](Sweep x) { return html_tables(x); })
      .def("panels", panels_of)
      .def("results", [](Sweep x, std::size_t series, std::size_t measure, std::size_t value) {
        return to_array(x.series.at(series).measures.at(measure).results.at(value));
      });
  module.def("sweep", [](request::Request asked) {
    return call("sweeping", [&](const Progress& progress) {
      asked.progress = progress;
      return sweep(asked).sweep;
    });
  });
}

}  // namespace fedq::python
