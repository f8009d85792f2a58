#include "program.hpp"

#include <fmt/ranges.h>

#include "fedq/episodic/own.hpp"

namespace fedq::cli {

void settle_program(Arguments& arguments) {
  if (arguments.program.empty()) return arguments.forbid({option::timeout}, "without -- COMMAND");
  if (arguments.command == "merge") return;
  if (arguments.command == "check") arguments.forbid({option::trace}, "to a program, which makes its own runs");
  if (arguments.text(option::numbers) == "exact" || arguments.text(option::sampler) == "exhaustive")
    refuse("a program runs in doubles; leave out --numbers exact and --sampler exhaustive");
  arguments.options.try_emplace(std::string(option::algorithm.name), Algorithm::fedq_hoeffding);
}

Algorithm program_of(const Arguments& arguments) {
  io::Command command{arguments.program};
  if (const auto seconds = arguments.get(option::timeout)) {
    if (*seconds <= 0) refuse("--timeout: give a positive number of seconds");
    command.timeout = std::chrono::duration<double>(to_double(*seconds));
  }
  return program_algorithm(arguments.text(option::algorithm).value_or(Algorithm()->name), std::move(command));
}

void note_program(const Arguments& arguments, std::vector<std::string>& notes) {
  if (arguments.program.empty()) return;
  notes.push_back(fmt::format("the learner is the program {:?}, and the algorithm is only its label",
                              fmt::to_string(fmt::join(arguments.program, " "))));
}

void note_program(const Arguments& arguments, const claims::Report& report, std::vector<std::string>& notes) {
  note_program(arguments, notes);
  std::map<std::string, double> tops;
  bool has_single_paths = false;
  for (const claims::Result& result : report.results) {
    for (const claims::Climb& climb : result.ladders) {
      double& top = tops[fmt::format("{} to {}", climb.ladder.name, climb.ladder.parameter)];
      top = std::max(top, climb.readings.back().value);
      has_single_paths |= climb.readings.back().paths == 1;
    }
  }
  if (arguments.program.empty() || tops.empty()) return;
  std::vector<std::string> reached;
  reached.reserve(tops.size());
  for (const auto& [ladder, top] : tops) reached.push_back(fmt::format("{}={:g}", ladder, top));
  notes.push_back(fmt::format("within a program's budget, these ladders were climbed: {}", fmt::join(reached, ", ")));
  if (has_single_paths)
    notes.emplace_back(
        "a ladder on a deterministic model has one path, which is too few if the learner is itself random");
}

}  // namespace fedq::cli
