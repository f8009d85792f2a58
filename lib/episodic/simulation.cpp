#include "fedq/episodic/simulation.hpp"

#include "fedq/core/error.hpp"
#include "fedq/mdp/evaluate.hpp"

namespace fedq {
namespace {

Parameters checked(const EpisodicMdp& mdp, const Settings& settings) {
  validate(mdp);
  require_unit_rewards(mdp);
  return resolve(mdp.shape, settings);
}

}  // namespace

template <Ordered Number>
Simulation<Number>::Simulation(const EpisodicMdp& mdp, const Settings& settings, Sampling sampling, Schedule schedule)
    : untrained_(mdp, checked(mdp, settings)),
      loss_(convert<Number>(loss_model(mdp, solve(mdp)), from_rational<Number>)),
      kernel_(mdp),
      sampling_(sampling),
      schedule_(std::move(schedule)) {
  if (sampling == Sampling::leap && !schedule_.is_plain()) {
    refuse("adversarial starts and uneven agents need the step sampler");
  }
}

template <Ordered Number>
auto Simulation<Number>::start(Random random) const -> Run {
  const int agents = parameters().agents;
  return {*this, sampling_ == Sampling::leap ? leap_sampler(kernel_, agents, random)
                                             : step_sampler(kernel_, agents, random, schedule_)};
}

template <Ordered Number>
Totals<Number> Simulation<Number>::play(Random random, Count most_rounds) const {
  Run run = start(random);
  while (!run.is_over() && run.totals().rounds < most_rounds) run.play_round();
  return run.totals();
}

template <Ordered Number>
Simulation<Number>::Run::Run(const Simulation& simulation, std::unique_ptr<Sampler> sampler)
    : loss_model_(&simulation.loss_),
      sampler_(std::move(sampler)),
      learner_(simulation.untrained_),
      loss_(policy_values(*loss_model_, server().policy())) {
  const Parameters& p = simulation.parameters();
  episodes_wanted_ = p.t0 / p.shape.horizon;
  scalars_per_round_ = scalars_per_round(p);
}

template <Ordered Number>
const Counts& Simulation<Number>::Run::play_round() {
  Server<Number>& server = learner_.server;
  if (const int changed_steps = server.choose_greedy(); changed_steps > 0) {
    ++totals_.switches;
    update_policy_values(*loss_model_, server.policy(), changed_steps, loss_);
  }
  const Counts& counts = sampler_->play(server.policy(), server.limits());
  learner_.learn(counts);
  for (const CellReport<Number>& pool : server.pooled()) {
    if (pool.cell >= loss_model_->shape.states) continue;
    totals_.episodes += pool.visits;
    totals_.regret += Number(pool.visits) * loss_[pool.cell];
  }
  ++totals_.rounds;
  totals_.scalars += scalars_per_round_;
  return counts;
}

template class Simulation<double>;
template class Simulation<Rational>;

Schedule worst_starts(const EpisodicMdp& mdp) {
  const auto loss =
      std::make_shared<const Tables<double>>(convert<double>(loss_model(mdp, solve(mdp)), from_rational<double>));
  return {.adversary = [loss, seen = Policy(), worst = 0](const Policy& policy, int /*agent*/, Count episode) mutable {
    if (episode == 0 && policy != seen) {
      seen = policy;
      const std::vector<double> losses = policy_values(*loss, policy);
      worst = static_cast<int>(std::max_element(losses.begin(), losses.begin() + loss->shape.states) - losses.begin());
    }
    return worst;
  }};
}

}  // namespace fedq
