#include "fedq/number/text.hpp"
#include "fedq/trace/environment.hpp"
#include "fields.hpp"

namespace fedq::trace {
namespace {

using json::Kind;
using json::Value;

/// One number, one for each step, or a table. `actions` is 0 for a table of V.
std::vector<Rational> read_start(Value table, const Tables<Rational>& mdp, int actions) {
  const int horizon = mdp.shape.horizon;
  std::vector<Rational> values;
  if (table.kind() != Kind::list) {
    values.assign(horizon, table.rational());
    return values;
  }
  const Value first = table.list(horizon, "step").begin();
  const Shape shape = first.size() == mdp.shape.states ? mdp.shape : own_shape(mdp);
  for (const Value step : table) {
    if (first.kind() != Kind::list) {
      values.push_back(step.rational());
    } else if (actions == 0) {
      for (const Value entry : step.list(shape.states, "state")) values.push_back(entry.rational());
    } else {
      step.for_each_pair(shape.states, actions, [&](Value entry) {
        values.push_back(shape.has(static_cast<int>(values.size())) ? entry.rational() : 0);
      });
    }
  }
  return values;
}

}  // namespace

Declared read_declared(Value line, const Tables<Rational>& mdp) {
  Declared declared;
  if (const auto q0 = line.find_given("q0")) declared.q0 = read_start(*q0, mdp, mdp.shape.actions);
  if (const auto v0 = line.find_given("v0")) declared.v0 = read_start(*v0, mdp, 0);
  const auto each = line.find_given("bonus");
  const auto all = line.find_given("cumulative_bonus");
  if (each && all) line.refuse(R"(give at most one of "bonus" and "cumulative_bonus")");
  if (const auto formula = each ? each : all) {
    declared.bonus = formula->is_bare_number() ? to_text(formula->rational()) : std::string(formula->string());
    if (declared.bonus.empty()) formula->refuse("the formula is empty");
    declared.is_cumulative = all.has_value();
  }
  return declared;
}

}  // namespace fedq::trace
