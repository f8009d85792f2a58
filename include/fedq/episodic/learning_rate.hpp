#pragma once

#include <algorithm>

#include "fedq/number/scalar.hpp"

// Equation numbers are those of "Gap-Dependent Bounds for Federated Q-Learning".
namespace fedq {

/// eta_t = (H + 1) / (H + t).
template <Scalar Number>
Number learning_rate(int horizon, Count t) {
  return Number(Count{horizon} + 1) / Number(horizon + t);
}

/// eta^c(from + 1, to): the share of an estimate that survives visits from + 1 to `to`. It is W_from / W_to with
/// W_t = C(t + H, H + 1), so it has at most H + 1 factors however many visits there are.
template <Scalar Number>
Number kept_share(int horizon, Count from, Count to) {
  const auto [factors, shift] = std::minmax({to - from, Count{horizon} + 1});
  const auto ratio = [&, shift = shift](Count first, Count last) {
    auto top = Number(from + first);
    auto bottom = Number(from + first + shift);
    for (Count j = first + 1; j < last; ++j) {
      top *= Number(from + j);
      bottom *= Number(from + j + shift);
    }
    return top / bottom;
  };
  constexpr Count batch = 16;  // 16 counts multiply without overflowing a double
  Number share = factors == 0 ? Number(Count{1}) : ratio(0, std::min(batch, factors));
  for (Count j = batch; j < factors; j += batch) share *= ratio(j, std::min(j + batch, factors));
  return share;
}

/// The running estimate after visits from + 1 to `to`, all with the same target.
template <Scalar Number>
Number blend(int horizon, Count from, Count to, const Number& estimate, const Number& target) {
  const auto kept = kept_share<Number>(horizon, from, to);
  return kept * estimate + (Number(Count{1}) - kept) * target;
}

}  // namespace fedq
