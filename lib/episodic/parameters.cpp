#include "fedq/episodic/parameters.hpp"

#include "fedq/core/error.hpp"
#include "fedq/number/text.hpp"

namespace fedq {
namespace {

Rational short_decimal_above(const Real& x) { return round_up(x.upper(), 10'000); }

void check_agents(const Shape& shape, const Algorithm& algorithm, int agents) {
  checked_shape(shape.horizon, shape.states, shape.actions);
  checked_agents(agents, shape.cells());
  if (algorithm->properties.one_agent && agents != 1) {
    refuse("{} has one agent, not {}", algorithm->name, agents);
  }
}

}  // namespace

Properties Parameters::properties() const {
  Properties properties = algorithm->properties;
  if (variant.has_bonus()) properties.bonus = Properties::Bonus::other;
  if (variant.trigger) properties.paper_trigger = false;
  return properties;
}

Rational Parameters::t1() const { return t0 + fraction(t0, span()) + Count{agents} * shape.triples(); }

Real Parameters::least_iota() const { return log(Real(2 * shape.triples() * t1() / delta)); }

void validate(const Parameters& parameters) {
  check_agents(parameters.shape, parameters.algorithm, parameters.agents);
  for (const auto& [name, value] : {std::pair{"c", parameters.c}, {"iota", parameters.iota}}) {
    if (value < 0 || value > limits::tuning) {
      refuse("{} = {} is outside the range 0 to {}", name, to_text(Real(value)), limits::tuning);
    }
  }
}

Parameters resolve(const Shape& shape, const Settings& settings) {
  const int agents = settings.agents;
  check_agents(shape, settings.algorithm, agents);
  if (settings.episodes < 1 || settings.episodes > limits::episodes) {
    refuse("the number of episodes per agent must be from 1 to {}", limits::episodes);
  }
  if (settings.episodes > limits::steps / agents / shape.horizon) {
    refuse("episodes times agents times horizon is past the limit of {} steps; give at most {} episodes", limits::steps,
           limits::steps / agents / shape.horizon);
  }
  if (!is_inside_unit_interval(settings.delta)) refuse("delta = {} is not in (0, 1)", to_text(settings.delta));
  if (settings.variant.cumulative_bonus && settings.variant.bonus_per_visit) refuse("give one bonus, not two");
  if ((settings.variant.has_bonus() || settings.variant.trigger) && !settings.algorithm->properties.paper_rate)
    refuse("{} has no bonus or trigger to replace", settings.algorithm->name);
  Parameters parameters{.shape = shape,
                        .algorithm = settings.algorithm,
                        .agents = agents,
                        .t0 = settings.episodes * agents * shape.horizon,
                        .delta = settings.delta,
                        .variant = settings.variant};
  parameters.c = settings.c ? *settings.c : short_decimal_above(settings.algorithm->default_c(parameters));
  parameters.iota = settings.iota ? *settings.iota : short_decimal_above(settings.algorithm->default_iota(parameters));
  validate(parameters);
  return parameters;
}

}  // namespace fedq
