#pragma once

#include "fedq/io/child.hpp"
#include "fedq/trace/record.hpp"

/// Speaking to a learner in another program. docs/own-learner.md gives the lines.
namespace fedq::trace {

/// The line that starts a run of an episodic learner: a trace's first line and `seed`, with dense tables and bare
/// numbers.
std::string first_line(const Header& header, std::uint32_t seed);

/// What a learner says before a round.
struct Answer {
  Policy policy;
  std::vector<Count> limits;  // by cell, or by agent and cell
  std::vector<double> q;      // by triple
  std::vector<double> v;      // by cell; empty if it was not given
};

/// A program in the mode `serve`, for one run after another. Any fault of it is an io::ProgramFailure.
class ServedProgram {
 public:
  explicit ServedProgram(const io::Command& command) : child_(command) {}

  Answer start(const Header& header, std::uint32_t seed);
  /// A move goes to the state `to` modulo S, from the last step too.
  Answer learn(const Counts& counts);

  [[noreturn]] void fail(std::string_view reason) { child_.fail(reason); }

 private:
  Answer ask(std::string line);

  io::Child child_;
  Shape shape_;
  int agents_ = 0;
};

}  // namespace fedq::trace
