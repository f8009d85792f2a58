#include <iostream>

#include "commands.hpp"
#include "fedq/catalogue/triggers.hpp"
#include "fedq/report/player.hpp"
#include "learner_options.hpp"
#include "progress_line.hpp"
#include "shards.hpp"

namespace fedq::cli {
namespace {

using reports::Wording;

/// The options that would shorten a run.
std::string remedy(const Mdp& mdp, const reports::RunRequest& run) {
  const bool exact = run.overrides.method == claims::Method::exact;
  if (std::holds_alternative<DiscountedMdp>(mdp))
    return exact ? "use --numbers double" : "lower --paths, --agents, --c1 or --discount";
  return fmt::format("lower --episodes or --paths, stop early with --max-rounds{}{}",
                     exact ? ", use --numbers double" : "",
                     run.sampling == Sampling::step ? ", use --sampler leap" : "");
}

reports::RunRequest read_run(const LoadedMdp& model, const Arguments& arguments, Shard part) {
  const Count offset = arguments.get(option::path).value_or(0);
  const Count paths = arguments.get(option::paths).value_or(1);
  if (arguments.has(option::trace) && paths > 1)
    refuse("--trace: a trace holds one path; choose it with --path I in place of --paths");
  reports::RunRequest run{.overrides = read_overrides(arguments),
                          .seed = arguments.seed(),
                          .first = offset + paths * part.index / part.count,
                          .end = offset + paths * (part.index + 1) / part.count,
                          .most_rounds = arguments.get(option::max_rounds).value_or(limits::steps),
                          .notes = model.notes,
                          .trigger_types = claims::trigger_types};
  if (run.overrides.method == claims::Method::exhaustive) {
    arguments.forbid({option::trace, option::path, option::shard}, "to the exhaustive sampler");
  } else if (const auto index = arguments.get(option::sampler)) {
    run.sampling = static_cast<Sampling>(*index);
  }
  if (arguments.get(option::starts) == 1) run.schedule = worst_starts(std::get<EpisodicMdp>(model.mdp));
  run.schedule.speeds = arguments.get(option::speeds);
  for (const Option& each : Options{option::starts, option::speeds, option::max_rounds}) {
    if (const auto value = arguments.text(each)) run.shown.emplace_back(each.name.substr(2), *value);
  }
  run.approve = [&arguments, cure = remedy(model.mdp, run)](double seconds) {
    require_affordable(seconds, cure, arguments);
  };
  return run;
}

}  // namespace

bool run_simulate(const Arguments& arguments) {
  const Request request{arguments, arguments.model(arguments.words.front())};
  const Mdp& mdp = request.model.value().mdp;
  require_options_for(mdp, arguments);
  const auto shard = read_shard_option(arguments);
  const reports::RunRequest run = read_run(request.model.value(), arguments, shard.value_or(Shard()));
  ProgressLine progress("playing");
  reports::Logs logs{.progress = std::ref(progress)};
  if (shard) {
    std::optional<ShardWriter> writer;  // a run that is refused prints nothing
    const auto started = [&]() -> ShardWriter& { return writer ? *writer : writer.emplace(request, *shard); };
    logs.results = [&](std::string_view line) { started().write(std::string(line)); };
    simulate(mdp, run, shard->index == 0 ? Wording::first_shard : Wording::later_shard, logs);
    started().finish();
    return true;
  }

  io::Outputs outputs(arguments.inputs());
  for (const auto& [which, sink] : {std::pair{option::trace_out, &logs.trace}, {option::csv, &logs.csv}}) {
    if (const auto name = arguments.text(which))
      *sink = [&file = outputs.open(*name)](std::string_view text) { file.write(text); };
  }
  std::string held;  // no result is shown before its files are whole
  logs.results = [&](std::string_view text) {
    progress.clear();
    held += text;
    if (!logs.trace && !logs.csv) io::print(std::exchange(held, {}));
  };
  simulate(mdp, run, arguments.has(option::json) ? Wording::json : Wording::table, logs);
  outputs.commit();
  io::flush_standard_output();
  (outputs.prints() ? std::cerr : std::cout) << held;
  return true;
}

bool merge_simulation(const ShardSet& shards, const Arguments& merge) {
  merge.forbid({option::junit, option::report}, "to the shards of a simulation");
  const bool json = merge.has(option::json) || shards.request.arguments.has(option::json);
  shards.for_each_line(shard_joiner(json ? Wording::json : Wording::table, io::print));
  return true;
}

}  // namespace fedq::cli
