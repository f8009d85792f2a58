#include "fedq/episodic/simulation.hpp"

#include <cmath>

#include "fedq/core/error.hpp"
#include "fedq/core/progress.hpp"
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
Simulation<Number>::Simulation(const EpisodicMdp& mdp, const Settings& settings, Sampling sampling, Schedule schedule,
                               const Solution* solved)
    : parameters_(checked(mdp, settings)),
      make_learner_(learner_maker<Number>(mdp, parameters_)),
      loss_(convert<Number>(solved != nullptr ? loss_model(mdp, *solved) : loss_model(mdp, solve(mdp)),
                            from_rational<Number>)),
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
  const auto seed = static_cast<std::uint32_t>(Random(Random(random).bits()).bits() >> 33);
  return {*this,
          sampling_ == Sampling::leap ? leap_sampler(kernel_, agents, random)
                                      : step_sampler(kernel_, agents, random, schedule_),
          seed};
}

template <Ordered Number>
Totals<Number> Simulation<Number>::play(Random random, Count most_rounds) const {
  Run run = start(random);
  while (!run.is_over() && run.totals().rounds < most_rounds) run.play_round();
  return run.totals();
}

template <Ordered Number>
Simulation<Number>::Run::Run(const Simulation& simulation, std::unique_ptr<Sampler> sampler, std::uint32_t seed)
    : loss_model_(&simulation.loss_),
      sampler_(std::move(sampler)),
      learner_(simulation.make_learner_()),
      loss_(*loss_model_),
      episodes_wanted_(simulation.parameters_.t0 / loss_model_->shape.horizon),
      byzantine_(simulation.parameters_.byzantine()) {
  learner_->start(seed);
}

template <Ordered Number>
const Counts& Simulation<Number>::Run::play_round(const std::function<void(const Broadcast&, const Counts&)>& watch) {
  if (totals_.rounds % 64 == 0) throw_if_cancelled();
  const Broadcast broadcast = learner_->broadcast();
  policy_ = &broadcast.policy;
  if (const int steps = changed_steps(broadcast); steps > 0) {
    totals_.switches += totals_.rounds > 0 ? 1 : 0;
    loss_.forget(steps);
  }
  const Counts& counts = sampler_->play(broadcast.policy, broadcast.limits);
  if (watch) watch(broadcast, counts);
  add_regret(counts);
  learner_->learn(counts);
  ++totals_.rounds;
  totals_.scalars += learner_->numbers_sent();
  return counts;
}

template <Ordered Number>
int Simulation<Number>::Run::changed_steps(const Broadcast& broadcast) {
  if (broadcast.changed_steps && totals_.rounds > 0) return *broadcast.changed_steps;
  const Shape& shape = loss_model_->shape;
  validate(broadcast, shape);
  return std::exchange(earlier_policy_, broadcast.policy) == broadcast.policy ? 0 : shape.horizon;
}

template <Ordered Number>
void Simulation<Number>::Run::add_regret(const Counts& counts) {
  const int states = loss_model_->shape.states;
  Count episodes = 0;
  Number regret{};
  for (const Moves& moves : std::span(counts).first(byzantine_)) episodes += episodes_of(moves, loss_model_->shape);
  for (const Moves& moves : std::span(counts).subspan(byzantine_)) {
    for (const Move& move : moves) {
      if (move.from >= states) continue;
      episodes += move.count;
      regret += Number(move.count) * loss_.of(move.from, *policy_);
    }
  }
  totals_.episodes += episodes;
  totals_.regret += regret;
}

template class Simulation<double>;
template class Simulation<Rational>;

void validate(const Broadcast& broadcast, const Shape& shape) {
  validate(broadcast.policy, shape);
  if (std::ranges::any_of(broadcast.limits, [](Count limit) { return limit < 1 || limit > limits::steps; }))
    refuse("a learner gave a limit outside the range 1 to {}", limits::steps);
}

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
