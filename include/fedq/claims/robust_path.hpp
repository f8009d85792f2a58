#pragma once

#include <memory>

#include "fedq/claims/judge.hpp"
#include "fedq/claims/precision.hpp"
#include "fedq/claims/shared.hpp"
#include "fedq/mdp/solution.hpp"
#include "fedq/robust/parameters.hpp"

namespace fedq::claims {

/// What is known before a run of Robust Fed-Q.
struct RobustFacts {
  RobustFacts(DiscountedMdp model, robust::Parameters chosen, Precision precision);

  DiscountedMdp mdp;
  robust::Parameters parameters;
  Solution solution;
  Precision precision;
  bool simulated = true;       // a trace states neither T nor B
  bool tuning_waived = false;  // never: the claims take c1 as it is
  Rational c1;
  std::optional<Rational> steered_to;  // the target of the `steer` attack

  Real M, T, K, gamma, alpha, delta;
  Real value_bound;  // R-bar / (1 - gamma)
  std::vector<Real> q_star;
  Tables<Real> model;

  [[nodiscard]] Place place_of_pair(int pair, Count round = -1) const;
};

/// One epoch. Tables are by pair.
struct RobustEpoch : Place {
  std::vector<Real> q_before;
  std::vector<Real> q_after;
  std::vector<Real> aggregate;
  std::vector<Real> least_honest;  // empty if a trace does not say who is honest
  std::vector<Real> most_honest;
  std::optional<trace::Epoch<Rational>> detail;  // every message and count, on an exact path
};

/// One run of Robust Fed-Q, up to the first aggregate that was not a number.
struct RobustPath {
  using Facts = RobustFacts;

  std::shared_ptr<const Facts> facts;
  std::vector<RobustEpoch> epochs;
  Count scalars = 0;
  bool diverged = false;
  bool is_complete = false;  // the simulation came to its end, and did not diverge
  Shared memo;

  [[nodiscard]] Count length() const { return std::ssize(epochs); }
  /// Samples per agent and pair, where they are known.
  [[nodiscard]] Count reach() const { return length() * facts->parameters.epoch_length; }
  /// Whether a simulation was stopped before its end.
  [[nodiscard]] bool is_cut() const { return facts->simulated && !is_complete && !diverged; }

  template <std::constructible_from<const RobustPath&> Quantity>
  [[nodiscard]] const Quantity& shared() const {
    return memo.get<Quantity>(*this);
  }
};

}  // namespace fedq::claims
