#include "fedq/mdp/solution.hpp"

#include <algorithm>
#include <numbers>

#include "backup.hpp"
#include "fedq/core/error.hpp"
#include "fedq/mdp/evaluate.hpp"

namespace fedq {
namespace {

/// The bits that a step can add to a denominator, if each state plays its action of longest denominator.
double bits_of_step(const EpisodicMdp& mdp, int step) {
  Integer common = 1;
  for (int cell = mdp.shape.cell(step, 0); cell < mdp.shape.cell(step + 1, 0); ++cell) {
    Integer longest;
    for (int action = 0; action < mdp.shape.actions; ++action)
      longest = std::max(longest, common_denominator(mdp.next(mdp.shape.triple(cell, action))));
    common = lcm(common, longest);
  }
  return to_double(log(Real(common))) / std::numbers::ln2;
}

void require_solution_of(const EpisodicMdp& mdp, const Solution& solution) {
  validate_sizes(mdp);
  if (solution.shape != mdp.shape || std::ssize(solution.q) != mdp.shape.triples())
    refuse("the solution is not one of this model");
}

}  // namespace

// The bits of a step are in the numerator and the denominator of every value up to that step.
double solution_gigabytes(const EpisodicMdp& mdp) {
  validate_sizes(mdp, StartLaw::optional);
  const bool is_stationary = std::ssize(mdp.transitions) == mdp.shape.pairs();
  double bits = 0;
  double total = 0;
  for (int step = 0; step + 1 < mdp.shape.horizon; ++step) {
    if (step == 0 || !is_stationary) bits = bits_of_step(mdp, step);
    total += 2 * bits * (step + 1) * mdp.shape.pairs();
  }
  return total / 8e9;
}

Solution solve(const EpisodicMdp& mdp) {
  validate(mdp, StartLaw::optional);
  const Shape shape = mdp.shape;
  if (const double gigabytes = solution_gigabytes(mdp); gigabytes > limits::solution_gigabytes) {
    refuse(
        "the exact values would take about {:.0f} GB, past the limit of {}; use a shorter `horizon`, or "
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
  require_solution_of(mdp, solution);
  OptimalSupport support{.occupancy = occupancy<Rational>(mdp, solution.policy)};
  Rational least = 1;
  for (int cell = 0; cell < mdp.shape.cells(); ++cell) {
    if (support.occupancy[cell].is_zero()) continue;
    least = lesser(least, support.occupancy[cell]);
    for (int action = solution.policy[cell] + 1; action < mdp.shape.actions; ++action) {
      const int triple = mdp.shape.triple(cell, action);
      if (mdp.shape.has(triple) && solution.is_optimal(triple)) {
        support.tied_cell = cell;
        return support;
      }
    }
  }
  support.c_st = least;
  return support;
}

Tables<Rational> loss_model(const EpisodicMdp& mdp, const Solution& solution) {
  require_solution_of(mdp, solution);
  Tables<Rational> loss{mdp.shape, mdp.initial, {}, mdp.transitions};
  loss.rewards.reserve(mdp.shape.triples());
  for (int triple = 0; triple < mdp.shape.triples(); ++triple) loss.rewards.push_back(solution.gap(triple));
  return loss;
}

}  // namespace fedq
