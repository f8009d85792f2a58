#include <iostream>

#include "commands.hpp"
#include "fedq/core/parallel.hpp"
#include "learner_options.hpp"
#include "players.hpp"
#include "shards.hpp"

namespace fedq::cli {
namespace {

using reports::Json;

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
  if (text.find('/') == std::string::npos) return text;
  return fmt::format("{:.10g}", to_double(fraction(Integer(text.substr(0, text.find('/'))),
                                                   Integer(text.substr(text.find('/') + 1)))));
}

/// Prints each result as a line of JSON, or as a row under a heading.
class ResultPrinter {
 public:
  ResultPrinter(bool json, Json settings) : json_(json), settings_(std::move(settings)) {}

  std::string operator()(const Json& result) {
    if (json_) {
      Json line = result;
      line.update(settings_);
      return reports::to_line(line);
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
    std::string text = fmt::format("fedq {}", version);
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

/// Plays paths `first` to `end` - 1, on all cores unless they are logged, and hands their results over in order.
void play_paths(const Player& player, Count first, Count end, Logs logs, std::invocable<const Json&> auto take) {
  ProgressLine progress("playing");
  const bool is_alone = end - first == 1;
  if (is_alone) logs.progress = &progress;
  const Count batch = logs.csv != nullptr ? 1 : paths_per_batch;
  std::atomic<Count> done = 0;
  for (Count start = first; start < end; start += batch) {
    std::vector<Json> results(std::min(batch, end - start));
    in_parallel(std::ssize(results), [&](Count i) {
      results[i] = {{"path", start + i}};
      results[i].update(player.play(start + i, logs));
      if (!is_alone) progress(++done, end - first);
    });
    progress.clear();
    std::ranges::for_each(results, take);
  }
}

}  // namespace

bool run_simulate(const Arguments& arguments) {
  const Request request{arguments, arguments.model(arguments.words.front())};
  const Mdp& mdp = request.model.value().mdp;
  require_options_for(mdp, arguments);
  const auto shard = read_shard_option(arguments);
  const Shard part = shard.value_or(Shard());
  const Count offset = arguments.count("--path", 0, limits::paths).value_or(0);
  const Count paths = arguments.count("--paths", 1, limits::paths).value_or(1);
  if (arguments.has("--trace") && paths > 1)
    refuse("--trace: a trace holds one path; choose it with --path I in place of --paths");
  const Count first = offset + paths * part.index / part.count;
  const Count end = offset + paths * (part.index + 1) / part.count;

  const auto* with_horizon = std::get_if<EpisodicMdp>(&mdp);
  const Player player = with_horizon != nullptr ? episodic_player(*with_horizon, arguments, end - first)
                                                : robust_player(std::get<DiscountedMdp>(mdp), arguments, end - first);
  Json settings{{"version", version}, {"seed", arguments.seed()}};
  settings.update(player.settings);
  settings["notes"] = request.model.value().notes;

  if (shard) {
    ShardWriter writer(request, *shard);
    if (shard->index == 0) writer.write(reports::to_line(settings));
    play_paths(player, first, end, {}, [&](const Json& result) { writer.write(reports::to_line(result)); });
    writer.finish();
    return true;
  }
  Outputs outputs(arguments);
  const Logs logs{outputs.open_option("--trace"), outputs.open_option("--csv")};
  if (logs.csv != nullptr) logs.csv->write(player.csv_header);

  ResultPrinter printer(arguments.has("--json"), settings);
  std::string held;  // no result is shown before its files are whole
  play_paths(player, first, end, logs, [&](const Json& result) {
    held += printer(result);
    if (logs.trace == nullptr && logs.csv == nullptr) print(std::exchange(held, {}));
  });
  outputs.commit();
  flush_standard_output();
  (outputs.prints() ? std::cerr : std::cout) << held;
  return true;
}

bool merge_simulation(const ShardSet& shards, const Arguments& merge) {
  merge.forbid({"--junit", "--report"}, "to the shards of a simulation");
  std::optional<ResultPrinter> printer;
  shards.for_each_line([&](const std::string& line) {
    if (printer) return print((*printer)(Json::parse(line)));
    printer.emplace(merge.has("--json") || shards.request().arguments.has("--json"), Json::parse(line));
  });
  return true;
}

}  // namespace fedq::cli
