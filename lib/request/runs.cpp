#include "fedq/request/runs.hpp"

#include <sstream>

#include "fedq/io/output.hpp"
#include "learner.hpp"

namespace fedq::request {
namespace {

reports::RunRequest read_run(const Request& request, bool is_sweep) {
  const Settings& settings = request.settings;
  const Count first = settings.get(setting::path).value_or(0);
  reports::RunRequest run{
      .overrides = read_overrides(request, !is_sweep),
      .seed = settings.seed(),
      .first = first,
      .end = first + settings.get(setting::paths).value_or(is_sweep ? reports::default_sweep_paths : 1),
      .schedule = {.speeds = settings.get(setting::speeds)},
      .has_worst_starts = settings.get(setting::starts) == 1,
      .most_rounds = settings.get(setting::max_rounds).value_or(limits::steps)};
  if (run.overrides.method == claims::Method::exhaustive) {
    settings.forbid({setting::trace, setting::path, setting::shard}, "to the exhaustive sampler");
  } else if (const auto index = settings.get(setting::sampler)) {
    run.sampling = static_cast<Sampling>(*index);
  }
  for (const Setting& each : Group{setting::starts, setting::speeds, setting::max_rounds}) {
    if (const auto value = settings.text(each)) run.shown.emplace_back(shown_name(each.name), *value);
  }
  if (!settings.has(setting::allow_long)) run.patience = {.seconds = most_seconds, .bytes = most_bytes};
  if (!settings.program.empty()) run.patience.clock = reports::wall_seconds;
  return run;
}

reports::Axis read_axis(const Settings& settings) {
  const std::string given = settings.text(setting::over).value_or("");
  const std::size_t equals = given.find('=');
  if (equals == 0 || equals == std::string::npos) refuse("give `over` NAME=V1,V2,..., such as `over` H=2,4,8");
  reports::Axis axis{given.substr(0, equals)};
  for (const std::string& value : split_list(given.substr(equals + 1)))
    axis.values.push_back(for_setting(setting::over, [&] { return parse_rational(value); }));
  return axis;
}

/// Robust Fed-Q is the only learner of its kind, and needs no naming.
std::vector<Algorithm> read_algorithms(const Request& request) {
  std::vector<Algorithm> algorithms;
  const auto list = request.settings.text(setting::algorithms);
  if (!list) return algorithms;
  for (const std::string& name : split_list(*list)) {
    if (const auto algorithm = algorithm_named(name, request)) algorithms.push_back(*algorithm);
  }
  return algorithms;
}

std::vector<LoadedMdp> read_models(const Request& request, const reports::Axis& axis) {
  const ModelOptions options = request.settings.model_options();
  if (!request.model) return models_along(axis, request.words.at(0), options);
  std::istringstream text(to_json(model_of({.model = request.model}, "").mdp));
  std::vector<LoadedMdp> models = models_along(axis, "-", options, text);
  std::vector<std::string>& notes = models.front().notes;
  notes.insert(notes.begin(), request.model->notes.begin(), request.model->notes.end());
  return models;
}

}  // namespace

Simulated simulate(const Request& given, const Papers& papers, reports::Wording wording, reports::Logs logs,
                   Shard part) {
  const Request request = settled(given, "simulate");
  const Settings& settings = request.settings;
  const LoadedMdp model = model_of(request, request.model ? "" : request.words.at(0));
  require_settings_for(model.mdp, request);
  reports::RunRequest run = read_run(request, false);
  const Count paths = run.end - run.first;
  if (settings.has(setting::trace_out) && paths > 1)
    refuse("`trace`: a trace holds one path; choose it with `path` I in place of `paths`");
  run.end = run.first + paths * (part.index + 1) / part.count;
  run.first += paths * part.index / part.count;
  run.notes = model.notes;
  note_learner(request, run.notes);
  run.trigger_types = papers.trigger_types;

  io::Outputs outputs(request.words);
  for (const auto& [which, sink] : {std::pair{setting::trace_out, &logs.trace}, {setting::csv, &logs.csv}}) {
    if (const auto name = settings.text(which); name && !*sink)
      *sink = [&file = outputs.open(*name)](std::string_view text) { file.write(text); };
  }
  Simulated result;
  if (!logs.results || logs.trace || logs.csv) logs.results = [&](std::string_view text) { result.results += text; };
  logs.progress = request.progress;
  settings.with_jobs([&] { reports::simulate(model.mdp, run, wording, logs); });
  outputs.commit();
  result.prints = outputs.prints();
  return result;
}

Swept sweep(const Request& given) {
  const Request request = settled(given, "sweep");
  const Settings& settings = request.settings;
  const reports::Axis axis = read_axis(settings);
  const std::vector<LoadedMdp> models = read_models(request, axis);
  const Mdp& first = models.front().mdp;
  const std::vector<Algorithm> algorithms = read_algorithms(request);
  require_settings_for(first, request);
  const reports::SweepRequest plan{
      .axis = axis, .algorithms = algorithms, .run = read_run(request, true), .progress = request.progress};

  io::Outputs outputs(request.words);
  const auto csv_name = settings.text(setting::sweep_csv);
  io::OutputFile* csv = csv_name ? &outputs.open(*csv_name) : nullptr;
  const auto folder = settings.text(setting::sweep_report);
  if (folder) {
    figures::require_gnuplot();
    io::require_folder(*folder);
  }
  reports::Sweep result;
  settings.with_jobs([&] { result = reports::sweep(models, plan); });
  for (std::string& note : result.notes) note = request.word(note);
  note_learner(request, result.notes);
  if (folder) {
    for (const auto& [name, text] : report_files(result, request.model ? "a given model" : request.words.front()))
      outputs.open_in(*folder, name).write(text);
  }
  if (csv != nullptr) csv->write(to_csv(result));
  outputs.commit();
  return {std::move(result), outputs.prints()};
}

}  // namespace fedq::request
