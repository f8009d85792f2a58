#pragma once

#include "arguments.hpp"
#include "fedq/report/player.hpp"

namespace fedq::cli {

/// What `simulate` and `sweep` both take. The arguments must outlive the request.
reports::RunRequest read_run(const Mdp& mdp, const Arguments& arguments, Count default_paths);

}  // namespace fedq::cli
