#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <mutex>
#include <utility>

#include "fedq/core/limits.hpp"

namespace fedq::cli {

/// A line on standard error that is rewritten as work gets done, if that is a terminal.
class ProgressLine {
 public:
  explicit ProgressLine(std::string label) : label_(std::move(label)) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void operator()(Count done, Count all) {
    static const bool is_terminal = isatty(STDERR_FILENO) == 1;
    if (!is_terminal) return;
    const auto percent = static_cast<int>(100 * static_cast<double>(std::min(done, all)) / static_cast<double>(all));
    const std::scoped_lock lock(mutex_);
    const bool is_new_stage = std::exchange(all_, all) != all;
    if (percent > shown_ || is_new_stage) fmt::print(stderr, "\r{} {}%\033[K", label_, shown_ = percent);
  }

  void clear() {
    if (std::exchange(shown_, -1) >= 0) std::fputs("\r\033[K", stderr);
  }

 private:
  std::string label_;
  std::mutex mutex_;
  Count all_ = 0;
  int shown_ = -1;  // percent
};

}  // namespace fedq::cli
