#pragma once

#include <memory>

#include "fedq/claims/run.hpp"
#include "fedq/robust/parameters.hpp"

namespace fedq::claims {

/// What is known before a run of Robust Fed-Q. A trace states neither T nor B.
struct RobustFacts : CommonFacts {
  RobustFacts(const DiscountedMdp& mdp, SolvedPointer solved, robust::Parameters chosen, Precision precision);

  DiscountedMdp mdp;
  robust::Parameters parameters;
  Rational c1;
  std::optional<Rational> steered_to;  // the target of the `steer` attack

  Real T, K, gamma, alpha;
  Real value_bound;  // R-bar / (1 - gamma)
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

/// One run of Robust Fed-Q, up to the first aggregate that was not a number, or a window of it.
struct RobustPath final : CommonPath {
  using Facts = RobustFacts;
  static constexpr RunKind kind{"a discounted model", "samples"};

  std::shared_ptr<const Facts> facts;
  std::vector<RobustEpoch> epochs;
  bool diverged = false;

  [[nodiscard]] RunKind run_kind() const override { return kind; }
  [[nodiscard]] const CommonFacts* common_facts() const override { return facts.get(); }
  [[nodiscard]] Count length() const override { return rounds_before + std::ssize(epochs); }
  [[nodiscard]] Count reach() const override { return length() * facts->parameters.epoch_length; }

  template <std::constructible_from<const RobustPath&> Quantity>
  [[nodiscard]] const Quantity& shared() const {
    return memo.get<Quantity>(*this);
  }
};

}  // namespace fedq::claims
