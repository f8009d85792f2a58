#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "fedq/mdp/model.hpp"
#include "fedq/sampling/counts.hpp"

namespace fedq::oracle {

/// Counts episodes that start where the start law never does. The paper allows any starts, so they break no rule.
class StartTally {
 public:
  StartTally(const Law<Rational>& initial, int states) : is_start_(states, initial.empty()) {
    for (const auto& [state, probability] : initial) {
      if (state < states && probability > 0) is_start_[state] = true;
    }
  }

  void add(const Moves& moves) {
    for (const Move& move : moves) {
      if (move.from >= std::ssize(is_start_)) continue;
      episodes_ += static_cast<double>(move.count);
      if (!is_start_[move.from]) strays_ += static_cast<double>(move.count);
    }
  }

  void add_note(std::vector<std::string>& notes) const {
    if (strays_ == 0) return;
    notes.push_back(
        fmt::format("{:.0f} of {:.0f} episodes start in a state to which the start law gives probability 0. "
                    "That is legal, but is reset() called before each episode?",
                    strays_, episodes_));
  }

 private:
  std::vector<bool> is_start_;
  double episodes_ = 0;
  double strays_ = 0;
};

}  // namespace fedq::oracle
