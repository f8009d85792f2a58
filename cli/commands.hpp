#pragma once

#include "arguments.hpp"
#include "fedq/core/version.hpp"
#include "fedq/io/output.hpp"

namespace fedq::cli {

/// A command returns whether every verdict was acceptable, and throws if it reached none.
bool run_check(const Arguments& arguments);
bool run_claims(const Arguments& arguments);
bool run_solve(const Arguments& arguments);
bool run_export(const Arguments& arguments);
bool run_simulate(const Arguments& arguments);
bool run_sweep(const Arguments& arguments);
bool run_drive(const Arguments& arguments);
bool run_verify(const Arguments& arguments);
bool run_vectors(const Arguments& arguments);
bool run_reproduce(const Arguments& arguments);
bool run_merge(const Arguments& arguments);

/// Runs the command that is given, or prints the help or the version.
bool run_command_line(int argc, const char* const* argv);

}  // namespace fedq::cli
