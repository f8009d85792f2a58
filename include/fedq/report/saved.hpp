#pragma once

#include "fedq/claims/report.hpp"

namespace fedq::reports {

/// The files that let someone recheck a result.
struct Saved {
  std::vector<std::pair<std::string, std::string>> files;  // each with the ending of its name
  std::string note;                                        // why a run has no exact trace
};

/// Of the counterexample, or else the worst case: the model (.json) and the command (.sh), if it has them. A
/// counterexample also gets tables for checking it by hand (.tex), and its run as a trace (.jsonl).
Saved files_of(const claims::Result& result);

}  // namespace fedq::reports
