#pragma once

#include "fedq/io/child.hpp"
#include "fedq/trace/record.hpp"

/// Speaking to a learner that someone else wrote. docs/own-learner.md gives the lines.
namespace fedq::trace {

/// The line that starts a run: a trace's first line and `seed`, with dense tables and bare numbers.
std::string first_line(const Header& header, std::uint32_t seed);

/// What a learner says before a round. Robust Fed-Q says only `q`, and perhaps `messages`.
struct Answer {
  Policy policy;
  std::vector<Count> limits;     // by cell, or by agent and cell
  std::vector<double> q;         // by triple
  std::vector<double> v;         // by cell; empty if it was not given
  std::vector<double> messages;  // of the last epoch, by agent and pair; empty if they were not given
};

/// What the Byzantine agents of Robust Fed-Q send, by agent and pair. An honest agent has an empty list.
using Forged = std::vector<std::vector<double>>;

/// The line that hands over a round, in a trace's own keys. A move goes to the state `to` modulo S, from the last
/// step too. In Robust Fed-Q it comes from a pair.
std::string counts_line(const Header& header, const Counts& counts, const Forged& forged = {});

/// The round as a line of a trace, which can also be sent in place of `counts_line`. It takes the policy and limits
/// from the answer before the round, and from the one after it the tables that are there.
std::string round_line(const Header& header, const Counts& counts, const Forged& forged, const Answer& before,
                       const Answer& after);

/// Refuses an answer that does not fit the run.
Answer read_answer(const std::string& line, const Header& header);

/// A learner in the mode `serve`, for one run after another. Any fault of it is an io::ProgramFailure.
class Served {
 public:
  virtual ~Served() = default;

  virtual Answer start(const Header& header, std::uint32_t seed) = 0;
  /// The arguments are those of `counts_line`.
  virtual Answer learn(const Counts& counts, const Forged& forged) = 0;
  /// After its last run.
  virtual void finish() {}
  [[noreturn]] virtual void fail(std::string_view reason) = 0;
};

/// A learner in the mode `play`, which samples for itself.
class Playing {
 public:
  virtual ~Playing() = default;

  virtual void start(const std::string& first_line) = 0;
  /// The next line of its trace.
  virtual std::string next() = 0;
  virtual void finish() {}
  [[noreturn]] virtual void fail(std::string_view reason) = 0;
};

/// Each starts the command, and refuses one that cannot be started.
std::unique_ptr<Served> served_program(const io::Command& command);
std::unique_ptr<Playing> playing_program(const io::Command& command);

}  // namespace fedq::trace
