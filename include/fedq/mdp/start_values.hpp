#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "fedq/mdp/evaluate.hpp"

namespace fedq {

/// V^pi at the first step, for a policy that keeps changing. It works out only the values that are asked for and those
/// that they rest on, which in a sparse model are few. The model must outlive it.
template <Ordered Number>
class StartValues {
 public:
  explicit StartValues(const Tables<Number>& mdp)
      : mdp_(&mdp),
        values_(mdp.shape.cells() + mdp.shape.states),
        status_(mdp.shape.cells()),
        needed_(mdp.shape.cells() + 1) {}

  /// The policy has changed in its first `steps` steps.
  void forget(int steps) { std::fill_n(status_.begin(), mdp_->shape.cell(steps, 0), Status::unknown); }

  const Number& of(int state, const Policy& policy) {
    if (status_[state] == Status::unknown) work_out(state, policy);
    return values_[state];
  }

 private:
  enum class Status : std::uint8_t { unknown, known };  // all that a known cell leads to is known

  [[gnu::noinline]] void work_out(int start, const Policy& policy) {
    const Shape shape{mdp_->shape.horizon, mdp_->shape.states, mdp_->shape.actions};  // stays in registers
    Status* const status = status_.data();
    int* const needed = needed_.data();
    int size = 0;
    const auto need = [&](int cell) {
      needed[size] = cell;
      size +=
          static_cast<int>(std::exchange(status[cell], Status::known) == Status::unknown);  // no branch to mispredict
    };
    need(start);
    int step = 0;
    for (int first = 0; first < size && step + 1 < shape.horizon; ++step) {
      const int next_step = shape.cell(step + 1, 0);
      const int end = size;
      if (3 * (end - first) > shape.states) {  // the whole step costs less than a search
        for (int state = 0; state < shape.states; ++state) need(next_step + state);
      } else {
        for (int i = first; i < end; ++i) {
          for (const auto& outcome : mdp_->next(shape.triple(needed[i], policy[needed[i]])))
            need(next_step + outcome.state);
        }
      }
      first = end;
    }
    while (size > 0) {
      const int cell = needed[--size];
      while (cell < shape.cell(step, 0)) --step;
      update_policy_value(*mdp_, policy, step, cell, values_);
    }
  }

  const Tables<Number>* mdp_;
  std::vector<Number> values_;  // by cell, with a last row of zeros
  std::vector<Status> status_;
  std::vector<int> needed_;  // cells, step by step
};

}  // namespace fedq
