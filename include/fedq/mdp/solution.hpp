#pragma once

#include <optional>
#include <vector>

#include "fedq/mdp/model.hpp"

namespace fedq {

/// The exact optimum of a model of either kind.
struct Solution {
  Shape shape;
  std::vector<Rational> q;          // Q* by triple
  std::vector<Rational> v;          // V* by cell; an episodic one has a last row of zeros
  Policy policy;                    // the lowest optimal action
  Rational value;                   // V* under the start law; 0 if that is empty
  std::optional<Rational> min_gap;  // Definition 2.2; none if every action is optimal

  /// Definition 2.1.
  [[nodiscard]] Rational gap(int triple) const { return v[triple / shape.actions] - q[triple]; }
  [[nodiscard]] bool is_optimal(int triple) const { return v[triple / shape.actions] == q[triple]; }
};

/// An estimate of the memory that the exact values take.
double solution_gigabytes(const EpisodicMdp& mdp);

/// By backward induction.
Solution solve(const EpisodicMdp& mdp);

/// By policy iteration.
Solution solve(const DiscountedMdp& mdp);

/// Where the optimal policy goes, and whether that makes a G-MDP (Definition 3.2).
struct OptimalSupport {
  std::vector<Rational> occupancy;  // P* by cell, along Solution::policy
  std::optional<int> tied_cell;     // the first visited cell with two optimal actions
  std::optional<Rational> c_st;     // the least positive P*, for a G-MDP

  [[nodiscard]] bool is_g_mdp() const { return !tied_cell; }
};

OptimalSupport optimal_support(const EpisodicMdp& mdp, const Solution& solution);

/// The model with its gaps for rewards. Its policy values are V* - V^pi, and exactly 0 for an optimal policy in
/// every number type; a difference of two doubles, times 1e15 episodes, would not be.
Tables<Rational> loss_model(const EpisodicMdp& mdp, const Solution& solution);

}  // namespace fedq
