#pragma once

#include <functional>

#include "fedq/core/limits.hpp"

namespace fedq {

/// Calls work(0), ..., work(count - 1) on all cores. If some throw, the exception of the lowest is the one rethrown, so
/// that even a failure does not depend on the number of threads.
void in_parallel(Count count, const std::function<void(Count)>& work);

/// Runs `work` with in_parallel held to `jobs` threads.
void with_jobs(int jobs, const std::function<void()>& work);

}  // namespace fedq
