#include "fedq/mdp/solution.hpp"

#include "backup.hpp"
#include "fedq/mdp/evaluate.hpp"
#include "fedq/number/error.hpp"

namespace fedq {

// A value at step h has a numerator and a denominator of (H - h) times the bits that a step can add.
double solution_gigabytes(const EpisodicMdp& mdp) {
  Integer common = 1;
  for (int pair = 0; pair < mdp.shape.pairs(); pair += mdp.shape.actions)
    common = lcm(common, CommonFractions(mdp.next(pair)).denominator);
  return static_cast<double>(msb(common)) * mdp.shape.horizon * mdp.shape.triples() / 8e9;
}

Solution solve(const EpisodicMdp& mdp) {
  validate(mdp);
  const Shape shape = mdp.shape;
  if (const double gigabytes = solution_gigabytes(mdp); gigabytes > limits::solution_gigabytes) {
    refuse(
        "the exact values would take about {:.0f} GB, past the limit of {}; use a shorter --horizon, or "
        "probabilities with fewer digits",
        gigabytes, limits::solution_gigabytes);
  }
  const Backup backup(mdp);
  Solution solution = backup.blank(shape.horizon + 1);
  for (int step = shape.horizon - 1; step >= 0; --step) {
    backup.apply(step, std::span(solution.v).subspan(shape.cell(step + 1, 0), shape.states), solution);
  }
  backup.summarise(solution);
  return solution;
}

// Condition (b) along one optimal policy implies (a): by induction on h, every optimal policy goes the same way.
OptimalSupport optimal_support(const EpisodicMdp& mdp, const Solution& solution) {
  OptimalSupport support{.occupancy = occupancy<Rational>(mdp, solution.policy)};
  Rational least = 1;
  for (int cell = 0; cell < mdp.shape.cells(); ++cell) {
    if (support.occupancy[cell].is_zero()) continue;
    least = lesser(least, support.occupancy[cell]);
    for (int action = solution.policy[cell] + 1; action < mdp.shape.actions; ++action) {
      if (solution.is_optimal(mdp.shape.triple(cell, action))) {
        support.tied_cell = cell;
        return support;
      }
    }
  }
  support.c_st = least;
  return support;
}

Tables<Rational> loss_model(const EpisodicMdp& mdp, const Solution& solution) {
  Tables<Rational> loss{mdp.shape, mdp.initial, {}, mdp.transitions};
  loss.rewards.reserve(mdp.shape.triples());
  for (int triple = 0; triple < mdp.shape.triples(); ++triple) loss.rewards.push_back(solution.gap(triple));
  return loss;
}

}  // namespace fedq
