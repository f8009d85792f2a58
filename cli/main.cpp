#include <iostream>

#include "commands.hpp"
#include "fedq/core/parallel.hpp"

namespace {

using namespace fedq::cli;

bool run(const Arguments& arguments) {
  const std::map<std::string_view, bool (*)(const Arguments&)> commands{
      {"check", run_check},     {"claims", run_claims},       {"solve", run_solve},
      {"export", run_export},   {"simulate", run_simulate},   {"verify", run_verify},
      {"vectors", run_vectors}, {"reproduce", run_reproduce}, {"merge", run_merge}};
  bool acceptable = false;
  const auto command = [&] { acceptable = commands.at(arguments.command)(arguments); };
  if (const auto jobs = arguments.get(option::jobs)) {
    fedq::with_jobs(*jobs, command);
  } else {
    command();
  }
  return acceptable;
}

}  // namespace

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  fedq::io::guard_output_files();
  try {
    const auto arguments = parse_command_line(argc, argv);
    const bool acceptable = !arguments || run(*arguments);
    fedq::io::flush_standard_output();
    return acceptable ? 0 : 1;
  } catch (const std::bad_alloc&) {
    std::cerr << "fedq: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "fedq: " << with_options_named(error.what()) << '\n';
  }
  return 2;
}
