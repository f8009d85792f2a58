#pragma once

#include "fedq/core/progress.hpp"
#include "fedq/mdp/solution.hpp"
#include "fedq/robust/parameters.hpp"
#include "fedq/trace/writer.hpp"

namespace fedq::robust {

template <Ordered Number>
struct Totals {
  Count rounds = 0;
  Count scalars = 0;      // sent either way
  Message<Number> error;  // the sup norm of Q - Q*; infinite once an aggregate was not a number
};

/// What all paths of Robust Fed-Q on one model share. Threads may use it together.
template <Ordered Number>
class Simulation {
 public:
  class Run;

  Simulation(const DiscountedMdp& mdp, const Settings& settings);

  /// The simulation must outlive the run.
  [[nodiscard]] Run start(Random random) const { return {*this, random}; }
  [[nodiscard]] Totals<Number> play(Random random) const;

  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  [[nodiscard]] const Solution& solution() const { return solution_; }
  /// Refuses a path on which an aggregate is not a number.
  void write_trace(Random random, const trace::Sink& write, Count most_epochs = limits::steps) const;
  /// The first line of a trace of so many epochs.
  [[nodiscard]] std::string trace_header(Count epochs) const;
  /// X5, if its hypotheses are met.
  [[nodiscard]] std::optional<Real> bound() const;

 private:
  DiscountedMdp mdp_;
  Parameters parameters_;
  Attack attack_;
  Aggregator aggregator_;
  Solution solution_;
  Buckets buckets_;
  Kernel kernel_;
  std::vector<Number> rewards_;
  std::vector<Number> q_star_;
  Number discount_;
  Number alpha_;
};

/// One path, an epoch at a time. The samples do not depend on Q, so a seed gives the same ones in each number type.
template <Ordered Number>
class Simulation<Number>::Run {
 public:
  Run(const Simulation& simulation, Random random);

  [[nodiscard]] bool is_over() const { return rounds_ == shared_->parameters_.epochs || has_diverged(); }
  [[nodiscard]] bool has_diverged() const { return diverged_; }

  /// The result lasts until the next call. It has the honest agents' counts only if `keep_counts`.
  const trace::Epoch<Number>& play_epoch(bool keep_counts = false, const Progress& progress = {});
  /// Of the last epoch, which must have kept its counts. Refuses one whose aggregate is not a number.
  [[nodiscard]] std::string trace_line() const;

  /// The last epoch's aggregate, by pair.
  [[nodiscard]] const std::vector<Number>& aggregates() const { return aggregates_; }
  [[nodiscard]] Totals<Number> totals() const;

 private:
  void collect_messages(int pair, const std::vector<Number>& values);

  const Simulation* shared_;
  Random random_;
  trace::Epoch<Number> epoch_;
  std::vector<Number> honest_;
  std::vector<Number> aggregates_;
  Moves samples_;
  Count rounds_ = 0;
  Count scalars_ = 0;
  bool diverged_ = false;
};

/// A rough forecast of one path's seconds on one core, in doubles, for `check`, whose budgets read no clock.
double forecast_seconds(const DiscountedMdp& mdp, const Parameters& parameters);

}  // namespace fedq::robust
