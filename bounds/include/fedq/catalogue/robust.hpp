#pragma once

#include "fedq/catalogue.hpp"
#include "fedq/robust/agent.hpp"

/// What the claims about Robust Fed-Q share. We had a summary of that paper, not its text.
namespace fedq::claims {

using RobustNeeds = FixedHypothesis<RobustPath>;

inline constexpr RobustNeeds made_here{"a simulated run", [](const RobustFacts& f) { return f.simulated; }};
inline constexpr RobustNeeds in_rationals{"a run in rationals",
                                          [](const RobustFacts& f) { return f.precision == Precision::exact; }};
inline constexpr RobustNeeds by_median{
    "the median of means", [](const RobustFacts& f) { return !f.parameters.has_own_aggregator; }, About::learner};
inline constexpr RobustNeeds honest_majority{
    "2 B < P <= M", [](const RobustFacts& f) { return f.parameters.has_honest_majority(); }, About::learner};
inline constexpr RobustNeeds alpha_at_most_one{
    "alpha <= 1", [](const RobustFacts& f) { return f.parameters.alpha <= 1; }, About::learner};
inline constexpr RobustNeeds start_in_range{"|Q_0| <= R-bar / (1 - gamma)",
                                            [](const RobustFacts& f) { return f.parameters.starts_in_range(); }};

inline Claim robust_claim(std::string id, std::string statement, Kind kind, decltype(Claim::body) body) {
  return {std::move(id), "Robust Fed-Q", std::move(statement), kind, std::move(body)};
}

/// A path ends before its first aggregate that is not a number, so a bound on aggregates must ask for this as well.
inline void require_numbers(const RobustPath& path, Judge& judge) {
  if (path.ends_here) judge.at({}).require(equals(path.diverged, false), "every aggregate is a number");
}

/// T* Q.
std::vector<Real> bellman(const RobustFacts& facts, const std::vector<Real>& q);

using robust::sup_distance;

/// The quantities of the proof.
struct Errors {
  explicit Errors(const RobustPath& path);
  void add(const RobustPath& path);

  std::vector<std::vector<Real>> targets;  // T* Q_k, by epoch of this window
  std::vector<Real> e;                     // |Q_k - Q*| for k = 0 to the number of epochs
  std::vector<Real> xi;                    // |d_k - T* Q_k|
  Real most_xi;
  Real rho;  // 1 - alpha (1 - gamma)
};

}  // namespace fedq::claims
