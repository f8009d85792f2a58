#include <iostream>

#include "commands.hpp"
#include "fedq/catalogue/triggers.hpp"
#include "fedq/report/player.hpp"
#include "learner_options.hpp"
#include "program.hpp"
#include "progress_line.hpp"
#include "run_options.hpp"
#include "shards.hpp"

namespace fedq::cli {
namespace {

using reports::Wording;

reports::RunRequest read_part(const LoadedMdp& model, const Arguments& arguments, Shard part) {
  reports::RunRequest run = read_run(model.mdp, arguments, 1);
  const Count paths = run.end - run.first;
  if (arguments.has(option::trace) && paths > 1)
    refuse("--trace: a trace holds one path; choose it with --path I in place of --paths");
  run.end = run.first + paths * (part.index + 1) / part.count;
  run.first += paths * part.index / part.count;
  run.notes = model.notes;
  note_program(arguments, run.notes);
  run.trigger_types = claims::trigger_types;
  return run;
}

}  // namespace

bool run_simulate(const Arguments& arguments) {
  const Request request{arguments, arguments.model(arguments.words.front())};
  const Mdp& mdp = request.model.value().mdp;
  require_options_for(mdp, arguments);
  const auto shard = read_shard_option(arguments);
  const reports::RunRequest run = read_part(request.model.value(), arguments, shard.value_or(Shard()));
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
