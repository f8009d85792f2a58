#pragma once

#include <vector>

#include "fedq/core/progress.hpp"
#include "fedq/mdp/model.hpp"

namespace fedq {

/// (P v)(s, a) for a table of values in which the next step starts at `offset`.
template <Scalar Number>
Number expectation(const Law<Number>& law, const std::vector<Number>& values, int offset = 0) {
  Number sum{};
  const Number* next = values.data() + offset;
  for (const auto& [state, probability] : law) sum += probability * next[state];
  return sum;
}

/// Recomputes V^pi by (3) at one cell of `step`. `values` has a last row of zeros for step H + 1.
template <Scalar Number>
inline void update_policy_value(const Tables<Number>& mdp, const Policy& policy, int step, int cell,
                                std::vector<Number>& values) {
  if constexpr (std::same_as<Number, Rational>) throw_if_cancelled();
  const int triple = mdp.shape.triple(cell, policy[cell]);
  values[cell] = mdp.reward(triple);
  if (step + 1 < mdp.shape.horizon) values[cell] += expectation(mdp.next(triple), values, mdp.shape.cell(step + 1, 0));
}

/// V^pi by cell, with a last row of zeros.
template <Scalar Number>
std::vector<Number> policy_values(const Tables<Number>& mdp, const Policy& policy) {
  validate(policy, mdp.shape);
  std::vector<Number> values(mdp.shape.cells() + mdp.shape.states);
  for (int cell = mdp.shape.cells() - 1; cell >= 0; --cell)
    update_policy_value(mdp, policy, cell / mdp.shape.states, cell, values);
  return values;
}

/// P(s_h = s | pi) by cell, under the start law.
template <Scalar Number>
std::vector<Number> occupancy(const Tables<Number>& mdp, const Policy& policy) {
  const Shape shape = mdp.shape;
  validate(policy, shape);
  std::vector<Number> reach(shape.cells());
  for (const auto& [state, probability] : mdp.initial) reach[state] = probability;
  for (int step = 1; step < shape.horizon; ++step) {
    const int first = shape.cell(step, 0);
    for (int cell = first - shape.states; cell < first; ++cell) {
      if constexpr (!std::floating_point<Number>) throw_if_cancelled();
      if constexpr (Ordered<Number>) {
        if (reach[cell] == 0) continue;
      }
      for (const auto& [state, probability] : mdp.next(shape.triple(cell, policy[cell]))) {
        reach[first + state] += reach[cell] * probability;
      }
    }
  }
  return reach;
}

}  // namespace fedq
