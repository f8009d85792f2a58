#pragma once

#include <span>
#include <vector>

#include "fedq/sampling/counts.hpp"

namespace fedq::robust {

/// max_a Q(s, a) for each state.
template <Scalar Number>
std::vector<Number> greedy_values(const Shape& shape, const std::vector<Number>& q) {
  std::vector<Number> values;
  for (int state = 0; state < shape.states; ++state) {
    Number& best = values.emplace_back(q[shape.triple(state, 0)]);
    for (int action = 1; action < shape.actions; ++action) best = greater(best, q[shape.triple(state, action)]);
  }
  return values;
}

template <Scalar Number>
Number sup_distance(const std::vector<Number>& a, const std::vector<Number>& b) {
  using std::abs;
  Number most{};
  for (std::size_t i = 0; i < a.size(); ++i) most = greater(most, Number(abs(a[i] - b[i])));
  return most;
}

/// An honest message: the empirical Bellman operator R + gamma sum_s' (count / total) max_a Q(s', a) at one pair.
template <Scalar Number>
Number local_message(const Number& reward, const Number& discount, std::span<const Move> samples,
                     const std::vector<Number>& values) {
  Number sum{};
  Count total = 0;
  for (const Move& sample : samples) {
    sum += Number(sample.count) * values[sample.to];
    total += sample.count;
  }
  return reward + discount * sum / Number(total);
}

}  // namespace fedq::robust
