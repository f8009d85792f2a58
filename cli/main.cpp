#include <iostream>

#include "commands.hpp"

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  fedq::io::guard_output_files();
  try {
    const bool acceptable = fedq::cli::run_command_line(argc, argv);
    fedq::io::flush_standard_output();
    return acceptable ? 0 : 1;
  } catch (const std::bad_alloc&) {
    std::cerr << "fedq: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "fedq: " << fedq::cli::with_options_named(error.what()) << '\n';
  }
  return 2;
}
