#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <optional>
#include <string>
#include <vector>

namespace fedq::io {

/// A program and all that it starts. They are killed with this object, or by `stop_children`.
class ProcessGroup {
 public:
  ProcessGroup(const std::vector<std::string>& command, const std::array<int, 3>& streams);
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup();

  static constexpr std::string_view clean_ending = "exited with status 0";

  /// How the program ended, in words, if it has.
  [[nodiscard]] std::optional<std::string> ending() const;

 private:
  pid_t leader_ = 0;
  std::atomic<pid_t>* slot_ = nullptr;
};

}  // namespace fedq::io
