#pragma once

#include <string>

namespace fedq::figures {

/// Runs a script, with no shell and no user settings, and returns what it drew. Refuses if gnuplot is missing or fails.
std::string run_gnuplot(const std::string& script);

}  // namespace fedq::figures
