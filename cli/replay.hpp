#pragma once

#include "arguments.hpp"
#include "fedq/claims/report.hpp"

namespace fedq::cli {

/// The shell command that judges a witness of this `fedq check` again, or nothing if its input is gone.
std::string replay_command(const claims::Claim& claim, const claims::Witness& witness, const Arguments& check);

}  // namespace fedq::cli
