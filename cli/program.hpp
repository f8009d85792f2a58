#pragma once

#include "arguments.hpp"
#include "fedq/claims/report.hpp"
#include "fedq/episodic/algorithm.hpp"

/// A learner that is the command after `--`.
namespace fedq::cli {

/// Refuses the options that do not go with a program, or need one, and gives a program its default label.
void settle_program(Arguments& arguments);

/// It starts no process until a run needs one.
Algorithm program_of(const Arguments& arguments);

/// Adds what a reader should know of the results of a program, if there is one.
void note_program(const Arguments& arguments, std::vector<std::string>& notes);
void note_program(const Arguments& arguments, const claims::Report& report, std::vector<std::string>& notes);

}  // namespace fedq::cli
