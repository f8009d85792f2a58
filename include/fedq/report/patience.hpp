#pragma once

#include <functional>
#include <limits>

namespace fedq::reports {

/// The processor time of the calling thread, which a busy or suspended machine does not add to.
double thread_seconds();
/// For a learner that works in another process.
double wall_seconds();

/// How long a run may be. It starts at once, is measured as it goes, and is refused once it shows that it would pass a
/// limit. Nothing is written until it can no longer be refused. By default there is no limit.
struct Patience {
  double seconds = std::numeric_limits<double>::infinity();  // of one core, for all the paths
  double bytes = std::numeric_limits<double>::infinity();    // of the trace and the CSV
  double trial = 2;                                          // seconds of work before a forecast is believed
  std::function<double()> clock = thread_seconds;            // threads call it together
};

}  // namespace fedq::reports
