#include "fedq/episodic/parameters.hpp"

#include "fedq/core/error.hpp"
#include "fedq/number/text.hpp"

namespace fedq {
namespace {

Rational short_decimal_above(const Real& x) { return round_up(x.upper(), 10'000); }

void check_agents(const Shape& shape, Algorithm algorithm, int agents) {
  checked_shape(shape.horizon, shape.states, shape.actions);
  checked_agents(agents, shape.cells());
  if (!is_federated(algorithm) && agents != 1) {
    refuse("{} has one agent, not {}", name_of(algorithm), agents);
  }
}

void check_sizes(const Shape& shape, const Settings& settings) {
  const int agents = settings.agents;
  check_agents(shape, settings.algorithm, agents);
  if (settings.episodes < 1 || settings.episodes > limits::episodes) {
    refuse("the number of episodes per agent must be from 1 to {}", limits::episodes);
  }
  if (settings.episodes > limits::steps / agents / shape.horizon) {
    refuse("episodes times agents times horizon is past the limit of {} steps; give at most {} episodes", limits::steps,
           limits::steps / agents / shape.horizon);
  }
}

}  // namespace

std::optional<Algorithm> find_algorithm(std::string_view name) {
  const auto* found = std::ranges::find(algorithm_names, name);
  if (found == algorithm_names.end()) return std::nullopt;
  return static_cast<Algorithm>(found - algorithm_names.begin());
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
  check_sizes(shape, settings);
  if (!is_inside_unit_interval(settings.delta)) refuse("delta = {} is not in (0, 1)", to_text(settings.delta));
  if (settings.variant.cumulative_bonus && settings.variant.bonus_per_visit) refuse("give one bonus, not two");
  Parameters parameters{.shape = shape,
                        .algorithm = settings.algorithm,
                        .agents = settings.agents,
                        .t0 = settings.episodes * settings.agents * shape.horizon,
                        .delta = settings.delta,
                        .variant = settings.variant};
  // docs/bounds.md, X1.
  const Real proved_c = is_bernstein(settings.algorithm) ? 4 * sqrt(Real(shape.horizon)) / 3 : Real(2) / 3;
  parameters.c = settings.c.value_or(short_decimal_above(proved_c));
  parameters.iota = settings.iota.value_or(short_decimal_above(parameters.least_iota()));
  validate(parameters);
  return parameters;
}

}  // namespace fedq
