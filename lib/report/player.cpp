#include <charconv>

#include "fedq/core/parallel.hpp"
#include "fedq/core/version.hpp"
#include "players.hpp"

namespace fedq::reports {
namespace {

constexpr Count paths_per_batch = 512;

/// An exact value is rounded for the eye; the JSON has it whole.
std::string shown(const Json& value) {
  if (value.is_object()) {
    std::string law;
    for (const auto& [key, entry] : value.items()) law += fmt::format(" {}: {}", key, shown(entry));
    return law;
  }
  if (value.is_number_float()) return fmt::format("{:.10g}", value.get<double>());
  if (!value.is_string()) return value.is_null() ? "none" : value.dump();
  const auto& text = value.get_ref<const std::string&>();
  return text.find('/') == std::string::npos ? text : fmt::format("{:.10g}", as_number(value));
}

/// Prints each result as a line of JSON, or as a row under a heading.
class ResultPrinter {
 public:
  ResultPrinter(bool json, Json settings) : json_(json), settings_(std::move(settings)) {}

  std::string operator()(const Json& result) {
    if (json_) {
      Json line = result;
      line.update(settings_);
      return to_line(line);
    }
    std::string heading;
    std::string row;
    for (const auto& [name, value] : result.items()) {
      const int width =
          name == "path" ? 4 : (name == "episodes" || name == "regret" || name == "error" || name == "bound" ? 19 : 11);
      heading += fmt::format("{:>{}} ", name, width);
      row += fmt::format("{:>{}} ", shown(value), width);
    }
    heading.back() = row.back() = '\n';
    return std::exchange(is_first_, false) ? preamble() + heading + row : row;
  }

 private:
  [[nodiscard]] std::string preamble() const {
    std::string text = fmt::format("fedq {}", version());
    for (const auto& [name, value] : settings_.items()) {
      if (name != "version" && name != "notes") text += fmt::format(", {} {}", name, shown(value));
    }
    for (const Json& note : settings_["notes"]) text += '\n' + note.get<std::string>();
    return text + "\n\n";
  }

  bool json_;
  Json settings_;
  bool is_first_ = true;
};

}  // namespace

double as_number(const Json& value) {
  if (value.is_number()) return value.get<double>();
  const auto& text = value.get_ref<const std::string&>();
  const std::size_t slash = text.find('/');
  if (slash != std::string::npos)
    return to_double(fraction(Integer(text.substr(0, slash)), Integer(text.substr(slash + 1))));
  double number = std::nan("");
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

Player player_of(const Mdp& mdp, const RunRequest& request, bool has_csv) {
  return std::visit([&](const auto& model) { return player_of(model, request, has_csv); }, mdp);
}

void simulate(const Mdp& mdp, const RunRequest& request, Wording wording, const Logs& logs) {
  const Player player = player_of(mdp, request, bool(logs.csv));

  const Play play = player.prepare();
  Json settings{{"version", version()}, {"seed", request.seed}};
  settings.update(player.settings);
  for (const auto& [name, value] : request.shown) settings[name] = value;
  settings["notes"] = request.notes;
  Forecast forecast(request.patience, {player.workload}, logs.progress);
  const Logs gated{forecast.gate(logs.results), forecast.gate(logs.trace), forecast.gate(logs.csv), logs.progress,
                   logs.tables};
  if (wording == Wording::first_shard) gated.results(to_line(settings));
  if (gated.csv) gated.csv(player.csv_header);

  ResultPrinter printer(wording == Wording::json, settings);
  const Count batch = logs.csv || logs.trace ? 1 : paths_per_batch;
  for (Count start = request.first; start < request.end; start += batch) {
    std::vector<Json> results(std::min(batch, request.end - start));
    in_parallel(std::ssize(results), [&](Count i) {
      results[i] = {{"path", start + i}};
      Forecast::Meter meter(forecast, 0);
      results[i].update(play(start + i, gated, meter));
      meter.finish();
    });
    for (const Json& result : results) gated.results(wording <= Wording::json ? printer(result) : to_line(result));
  }
  forecast.release();
}

trace::Sink shard_joiner(Wording wording, trace::Sink write) {
  return [wording, write = std::move(write), printer = std::optional<ResultPrinter>()](std::string_view line) mutable {
    if (printer) return write((*printer)(Json::parse(line)));
    printer.emplace(wording == Wording::json, Json::parse(line));
  };
}

}  // namespace fedq::reports
