#pragma once

#include "fedq/report/sweep.hpp"
#include "fedq/request/request.hpp"

namespace fedq::request {

struct Simulated {
  std::string results;  // that `logs.results` did not get
  bool prints = false;  // whether a file was standard output
};

/// Plays the paths, and writes the files of `trace` and `csv`, or gives them to the sinks that `logs` has for them.
/// Results go to `logs.results` as they come, if there is one and nothing else is written; none is shown before its
/// files are whole.
Simulated simulate(const Request& request, const Papers& papers, reports::Wording wording, reports::Logs logs = {},
                   Shard part = {});

struct Swept {
  reports::Sweep sweep;
  bool prints = false;
};

/// Plays the paths at each value, and writes the files of `csv` and `report`.
Swept sweep(const Request& request);

}  // namespace fedq::request
