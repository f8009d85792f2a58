#pragma once

#include <atomic>
#include <functional>
#include <stdexcept>

#include "fedq/core/limits.hpp"

namespace fedq {

/// Is told how many of all the pieces of work are done. It may be called from any thread.
using Progress = std::function<void(Count done, Count all)>;

struct Cancelled : std::runtime_error {
  Cancelled() : runtime_error("the work was cancelled") {}
};

/// Runs `work`. Once any thread sets `stop`, a long call of the library within it throws Cancelled.
void cancellable(const std::atomic<bool>& stop, const std::function<void()>& work);

/// The flag that cancels the work of this thread.
const std::atomic<bool>& current_stop();

/// For long loops, ours and yours.
void throw_if_cancelled();

}  // namespace fedq
