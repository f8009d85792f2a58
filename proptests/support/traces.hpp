#pragma once

#include "fedq/claims/case.hpp"

namespace fedq::test {

/// A trace, as values and as text.
struct EpisodicRun {
  trace::Header header;
  std::vector<trace::Round> rounds;
  std::string text;
};

struct RobustRun {
  trace::Header header;
  std::vector<trace::Epoch<Real>> epochs;
  std::string text;
};

/// Within a property: simulates the case from a generated seed, and writes its trace.
EpisodicRun traced(const claims::Case& of);
RobustRun traced(const claims::RobustCase& of);

EpisodicRun read_episodic(const std::string& text, bool exact_decimals = false);
RobustRun read_robust(const std::string& text, bool exact_decimals = false);

}  // namespace fedq::test
