#pragma once

#include <memory>

#include "fedq/episodic/learner.hpp"
#include "fedq/mdp/solution.hpp"
#include "fedq/sampling/sampler.hpp"

namespace fedq {

enum class Sampling : std::uint8_t { leap, step };

/// A path so far.
template <Scalar Number>
struct Totals {
  Count episodes = 0;  // of all agents together
  Count rounds = 0;
  Count switches = 0;  // Definition 2.3
  Count scalars = 0;   // sent either way, stop signals aside
  Number regret{};
};

/// What all paths of one learner on one model share. Threads may use it together.
template <Ordered Number>
class Simulation {
 public:
  class Run;

  /// A schedule that is not plain needs the step sampler.
  Simulation(const EpisodicMdp& mdp, const Settings& settings, Sampling sampling = Sampling::leap,
             Schedule schedule = {});

  /// The simulation must outlive the run.
  [[nodiscard]] Run start(Random random) const;
  [[nodiscard]] Totals<Number> play(Random random, Count most_rounds = limits::steps) const;

  [[nodiscard]] const Parameters& parameters() const { return untrained_.server.parameters(); }
  [[nodiscard]] const Kernel& kernel() const { return kernel_; }

 private:
  Learner<Number> untrained_;
  Tables<Number> loss_;
  Kernel kernel_;
  Sampling sampling_;
  Schedule schedule_;
};

/// One path, a round at a time: the loop of Algorithms 1 and 3.
template <Ordered Number>
class Simulation<Number>::Run {
 public:
  Run(const Simulation& simulation, std::unique_ptr<Sampler> sampler);

  /// Line 3: whether T_0 steps have been played.
  [[nodiscard]] bool is_over() const { return totals_.episodes >= episodes_wanted_; }

  /// Afterwards server() has the new tables and still the policy that was played. The counts last until the next call.
  const Counts& play_round();

  [[nodiscard]] const Server<Number>& server() const { return learner_.server; }
  [[nodiscard]] const Totals<Number>& totals() const { return totals_; }

 private:
  const Tables<Number>* loss_model_;
  std::unique_ptr<Sampler> sampler_;
  Learner<Number> learner_;
  std::vector<Number> loss_;  // V* - V^pi
  Count episodes_wanted_;
  Count scalars_per_round_;
  Totals<Number> totals_;
};

/// An adversary that starts every episode in the state where the policy loses most.
Schedule worst_starts(const EpisodicMdp& mdp);

/// A rough forecast of one path's seconds on one core. It decides only whether to ask before a long run.
double forecast_seconds(const EpisodicMdp& mdp, const Parameters& parameters, Sampling sampling, bool exact,
                        Count most_rounds);

}  // namespace fedq
