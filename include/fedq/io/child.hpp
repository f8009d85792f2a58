#pragma once

#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace fedq::io {

/// A program that was started, and then ended, hung or answered wrongly. It is no InputError, so that nothing takes it
/// for an invalid case and goes on.
class ProgramFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// It did not answer in time, and so is not worth starting again.
class ProgramTimeout : public ProgramFailure {
 public:
  using ProgramFailure::ProgramFailure;
};

struct Command {
  std::vector<std::string> words;
  std::chrono::duration<double> timeout{30};  // for each line, the first of which includes starting up
};

/// A running program that is spoken to in lines. It leads a process group, all of which ends with this object. Every
/// wait can be cancelled.
class Child {
 public:
  /// Refuses a program that cannot be started.
  explicit Child(const Command& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// Ends its input, and gives it a moment to exit unless it owes an answer or has failed.
  ~Child();

  /// `line` ends with its newline.
  void send(std::string line);
  /// The next line, without its newline. It lasts until the next call.
  const std::string& receive();
  /// Whether it has printed anything that is not yet received.
  [[nodiscard]] bool has_printed();
  /// Ends its input. It must then exit with status 0, and print no more.
  void finish();

  /// Throws a ProgramFailure with the reason, the last lines sent and received, and the end of its standard error.
  [[noreturn]] void fail(std::string_view reason);

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Kills every Child and its group, and lets no other start. It is for a signal handler that then ends the process.
void stop_children();

}  // namespace fedq::io
