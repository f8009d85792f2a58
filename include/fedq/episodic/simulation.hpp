#pragma once

#include <memory>

#include "fedq/episodic/parameters.hpp"
#include "fedq/mdp/solution.hpp"
#include "fedq/mdp/start_values.hpp"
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
  Number regret{};     // of the agents that are not Byzantine
};

/// What all paths of one learner on one model share. Threads may use it together.
template <Ordered Number>
class Simulation {
 public:
  class Run;

  /// A schedule that is not plain needs the step sampler. `solved` saves solving the model again.
  Simulation(const EpisodicMdp& mdp, const Settings& settings, Sampling sampling = Sampling::leap,
             Schedule schedule = {}, const Solution* solved = nullptr);

  /// The simulation must outlive the run.
  [[nodiscard]] Run start(Random random) const;
  [[nodiscard]] Totals<Number> play(Random random, Count most_rounds = limits::steps) const;

  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  [[nodiscard]] const Kernel& kernel() const { return kernel_; }

 private:
  Parameters parameters_;
  LearnerMaker<Number> make_learner_;
  Tables<Number> loss_;
  Kernel kernel_;
  Sampling sampling_;
  Schedule schedule_;
};

/// One path, a round at a time: the loop of Algorithms 1 and 3.
template <Ordered Number>
class Simulation<Number>::Run {
 public:
  Run(const Simulation& simulation, std::unique_ptr<Sampler> sampler, std::uint32_t seed);

  /// Line 3: whether T_0 steps have been played.
  [[nodiscard]] bool is_over() const { return totals_.episodes >= episodes_wanted_; }

  /// Calls `watch`, if there is one, before the learner learns. The counts last until the next call.
  const Counts& play_round(const std::function<void(const Broadcast&, const Counts&)>& watch = {});

  [[nodiscard]] const Learner<Number>& learner() const { return *learner_; }
  /// Of the last round.
  [[nodiscard]] const Policy& policy() const { return *policy_; }
  [[nodiscard]] const Totals<Number>& totals() const { return totals_; }

 private:
  int changed_steps(const Broadcast& broadcast);
  void add_regret(const Counts& counts);

  const Tables<Number>* loss_model_;
  std::unique_ptr<Sampler> sampler_;
  std::unique_ptr<Learner<Number>> learner_;
  const Policy* policy_ = nullptr;
  Policy earlier_policy_;     // kept only for a learner that does not say what it changed
  StartValues<Number> loss_;  // V* - V^pi
  Count episodes_wanted_;
  int byzantine_;
  Totals<Number> totals_;
};

/// Refuses a policy or limits that no round can be played with.
void validate(const Broadcast& broadcast, const Shape& shape);

/// An adversary that starts every episode in the state where the policy loses most.
Schedule worst_starts(const EpisodicMdp& mdp);

/// A rough forecast of one path's seconds on one core, in doubles, for `check`, whose budgets read no clock.
double forecast_seconds(const EpisodicMdp& mdp, const Parameters& parameters, Count most_rounds);

}  // namespace fedq
