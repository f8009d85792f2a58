#include "fedq/episodic/parameters.hpp"

#include <fmt/ranges.h>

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

[[noreturn]] void refuse_parameter(const Algorithm& algorithm, std::string_view name) {
  refuse("`{}` does not apply to {}", name, algorithm->name);
}

void check_own(const OwnParameter& parameter, const OwnValue& value) {
  const std::string text = value_text(value);
  if (!parameter.words.empty()) {
    if (std::ranges::count(parameter.words, text) > 0) return;
    refuse("`{}`: {} is not one of {}", parameter.name, quote(text),
           fmt::format("{}", fmt::join(parameter.words, ", ")));
  }
  const auto* number = std::get_if<Rational>(&value);
  if (number == nullptr || *number < parameter.least || *number > parameter.most ||
      (parameter.is_whole && denominator(*number) != 1)) {
    refuse("`{}`: {} is not a {}number from {} to {}", parameter.name, quote(text), parameter.is_whole ? "whole " : "",
           parameter.least, parameter.most);
  }
}

}  // namespace

std::vector<std::pair<std::string, std::string>> Parameters::tuning() const {
  std::vector<std::pair<std::string, std::string>> all;
  if (algorithm->default_c) all.emplace_back("c", to_text(c));
  if (algorithm->default_iota) all.emplace_back("iota", to_text(iota));
  for (const OwnParameter& parameter : algorithm->own)
    all.emplace_back(parameter.name, value_text(own.at(parameter.name)));
  return all;
}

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

void complete(Parameters& parameters, const OwnValues& given) {
  const Algorithm& algorithm = parameters.algorithm;
  validate(parameters);
  for (const auto& [name, value] : given) {
    if (std::ranges::count(algorithm->own, name, &OwnParameter::name) == 0) refuse_parameter(algorithm, name);
  }
  for (const OwnParameter& parameter : algorithm->own) {
    const auto found = given.find(parameter.name);
    OwnValue value = found == given.end() ? parameter.default_value(parameters) : found->second;
    check_own(parameter, value);
    parameters.own[parameter.name] = std::move(value);
  }
  if (algorithm->require) algorithm->require(parameters);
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
  const auto choose_tuning = [&](std::string_view name, const std::optional<Rational>& given,
                                 const auto& default_value) {
    if (given && !default_value) refuse_parameter(settings.algorithm, name);
    return given || !default_value ? given.value_or(0) : short_decimal_above(default_value(parameters));
  };
  parameters.c = choose_tuning("c", settings.c, settings.algorithm->default_c);
  parameters.iota = choose_tuning("iota", settings.iota, settings.algorithm->default_iota);
  complete(parameters, settings.own);
  return parameters;
}

}  // namespace fedq
