#include "fedq/report/sweep.hpp"

#include <iostream>

#include "commands.hpp"
#include "learner_options.hpp"
#include "program.hpp"
#include "progress_line.hpp"
#include "run_options.hpp"

namespace fedq::cli {
namespace {

reports::Axis read_axis(const Arguments& arguments) {
  const std::string given = arguments.text(option::over).value_or("");
  const std::size_t equals = given.find('=');
  if (equals == 0 || equals == std::string::npos) refuse("give --over NAME=V1,V2,..., such as --over H=2,4,8");
  reports::Axis axis{given.substr(0, equals)};
  for (const std::string& value : split_list(given.substr(equals + 1)))
    axis.values.push_back(for_option(option::over.name, [&] { return parse_rational(value); }));
  return axis;
}

/// Robust Fed-Q is the only learner of its kind, and needs no naming.
std::vector<Algorithm> read_algorithms(Arguments arguments) {
  std::vector<Algorithm> algorithms;
  const auto list = arguments.text(option::algorithms);
  if (!list) return algorithms;
  for (const std::string& name : split_list(*list)) {
    arguments.options[std::string(option::algorithm.name)] = name;
    if (const auto algorithm = read_algorithm(arguments)) algorithms.push_back(*algorithm);
  }
  return algorithms;
}

}  // namespace

bool run_sweep(const Arguments& arguments) {
  const std::string& source = arguments.words.front();
  const reports::Axis axis = read_axis(arguments);
  const std::vector<LoadedMdp> models = models_along(axis, source, arguments.model_options());
  const Mdp& first = models.front().mdp;
  const std::vector<Algorithm> algorithms = read_algorithms(arguments);
  require_options_for(first, arguments);
  ProgressLine progress("sweeping");
  const reports::SweepRequest request{.axis = axis,
                                      .algorithms = algorithms,
                                      .run = read_run(first, arguments, reports::default_sweep_paths),
                                      .progress = std::ref(progress)};

  io::Outputs outputs(arguments.inputs());
  const auto csv_name = arguments.text(option::sweep_csv);
  io::OutputFile* csv = csv_name ? &outputs.open(*csv_name) : nullptr;
  const auto folder = arguments.text(option::sweep_report);
  if (folder) {
    figures::require_gnuplot();
    io::require_folder(*folder);
  }
  reports::Sweep result = sweep(models, request);
  progress.clear();
  for (std::string& note : result.notes) note = with_options_named(note);
  note_program(arguments, result.notes);
  if (folder) {
    for (const auto& [name, text] : report_files(result, source)) outputs.open_in(*folder, name).write(text);
  }
  if (csv != nullptr) csv->write(to_csv(result));
  outputs.commit();
  io::flush_standard_output();
  (outputs.prints() ? std::cerr : std::cout) << (arguments.has(option::json) ? to_json(result) : to_table(result));
  return true;
}

}  // namespace fedq::cli
