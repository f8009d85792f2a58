#pragma once

#include "drive_reach.hpp"

/// One trial of one learner, in either mode.
namespace fedq::oracle {

struct Tested {
  Verification verification;  // up to the first divergence
  std::string trace;
  std::string failure;
  bool has_timed_out = false;
  bool is_still_playing = false;
  Count rounds = 0;  // that were begun
  Count work = 0;    // steps, for a learner that loops over them
};

/// Each leaves the learner fit for another run, unless it has failed or is still playing.
Tested run_trial(const Trial& trial, trace::Served& learner, const Rational& tolerance, Reach& reach);
Tested run_trial(const Trial& trial, trace::Playing& learner, const Rational& tolerance, Reach& reach);

}  // namespace fedq::oracle
