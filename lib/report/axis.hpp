#pragma once

#include "fedq/number/text.hpp"
#include "fedq/report/sweep.hpp"

namespace fedq::reports {

bool is_of_the_run(const Axis& axis);
void validate_axis(const Axis& axis);

/// Runs `work`, and names the point in any refusal.
auto at_point(const Axis& axis, const Rational& value, const std::invocable auto& work) {
  try {
    return work();
  } catch (const InputError& error) {
    refuse("at {}: {}", quote(axis.name + '=' + to_text(value)), error.what());
  }
}

template <class Value>
void set_swept(std::optional<Value>& setting, const Axis& axis, const Value& value) {
  if (setting) refuse("{0} is swept; leave out `{0}`", axis.name);
  setting = value;
}

template <std::integral Whole>
void set_swept(std::optional<Whole>& setting, const Axis& axis, const Rational& value, Count least, Count most) {
  set_swept(setting, axis, static_cast<Whole>(parse_count(to_text(value), least, most)));
}

}  // namespace fedq::reports
