#pragma once

#include <string>
#include <vector>

namespace fedq::io {

struct Finished {
  bool succeeded = false;
  std::string output;
  std::string errors;
};

/// Runs a program to its end, with no shell. `environment` adds NAME=VALUE entries. Refuses one that cannot be started.
Finished run_program(std::vector<std::string> command, const std::string& input,
                     std::vector<std::string> environment = {});

}  // namespace fedq::io
