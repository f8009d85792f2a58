#pragma once

#include "drive_trials.hpp"
#include "fedq/sampling/sampler.hpp"

namespace fedq::oracle {

/// Supplies the counts of a trial. Moves are drawn from the model, so that the run is also a trace that `verify`
/// accepts.
class Dealer {
 public:
  explicit Dealer(const Trial& trial);

  /// A legal round under the learner's own policy and limits. None if it would take a triple past the trial's visits.
  std::optional<Counts> round(const trace::Answer& answer);

  /// An epoch of Robust Fed-Q, with as many Byzantine agents as the buckets can bear.
  std::pair<Counts, trace::Forged> epoch();

 private:
  Counts aimed_round(Count limit);
  double forgery();

  const Trial& trial_;
  Kernel kernel_;
  Random random_;
  std::unique_ptr<Sampler> sampler_;
  std::vector<Count> visits_;
};

}  // namespace fedq::oracle
