#include "fedq/mdp/solution.hpp"

#include <algorithm>
#include <numbers>

#include "backup.hpp"
#include "fedq/core/error.hpp"
#include "fedq/mdp/evaluate.hpp"
#include "fedq/mdp/solved.hpp"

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

/// Numbers lengthen with each step, so the work grows as the square of the steps.
Count work_of(Count steps) { return steps * steps; }

/// The longest horizon whose solution is within the limit, if the size grows as its square.
int horizon_that_fits(const Shape& shape, double gigabytes) {
  return static_cast<int>((shape.horizon - 1) * std::sqrt(limits::solution_gigabytes / gigabytes));
}

Solution backward_induction(const EpisodicMdp& mdp, const Progress& progress) {
  validate(mdp, StartLaw::optional);
  const Shape shape = mdp.shape;
  if (const double gigabytes = solution_gigabytes(mdp); gigabytes > limits::solution_gigabytes) {
    refuse(
        "the exact values would take about {:.0f} GB, past the limit of {}; use a shorter `horizon`, such as {}, or "
        "probabilities with fewer digits",
        gigabytes, limits::solution_gigabytes, horizon_that_fits(shape, gigabytes));
  }
  const Backup backup(mdp);
  Solution solution = backup.blank(shape.horizon + 1);
  for (int step = shape.horizon - 1; step >= 0; --step) {
    backup.apply(step, std::span(solution.v).subspan(shape.cell(step + 1, 0), shape.states), solution);
    if (progress) progress(work_of(shape.horizon - step), work_of(shape.horizon));
  }
  backup.summarise(solution);
  return solution;
}

/// `occupancy`, with one gcd for each cell and not two for each move.
std::vector<Rational> exact_occupancy(const EpisodicMdp& mdp, const Policy& policy, const Progress& progress) {
  const Shape shape = mdp.shape;
  validate(policy, shape);
  std::vector<Rational> reach(shape.cells());
  for (const auto& [state, probability] : mdp.initial) reach[state] = probability;
  std::vector<Integer> sums(shape.states);
  for (int step = 1; step < shape.horizon; ++step) {
    std::vector<const Law<Rational>*> laws;
    std::vector<CommonRow> rows;
    std::vector<Rational> units;  // the mass of one unit of each row's numerators
    for (int cell = shape.cell(step - 1, 0); cell < shape.cell(step, 0); ++cell) {
      if (reach[cell].is_zero()) continue;
      laws.push_back(&mdp.next(shape.triple(cell, policy[cell])));
      units.push_back(reach[cell] / Rational(rows.emplace_back(*laws.back()).denominator()));
    }
    const CommonFractions common(units);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < laws[i]->size(); ++j)
        rows[i].add_product(sums[(*laws[i])[j].state].backend().data(), j, common.numerators[i]);
    }
    for (int state = 0; state < shape.states; ++state) {
      throw_if_cancelled();
      if (!sums[state].is_zero())
        reach[shape.cell(step, state)] = fraction(std::exchange(sums[state], 0), common.denominator);
    }
    if (progress) progress(work_of(step + 1), work_of(shape.horizon));
  }
  return reach;
}

// Condition (b) along one optimal policy implies (a): by induction on h, every optimal policy goes the same way.
OptimalSupport support_of(const EpisodicMdp& mdp, const Solution& solution, const Progress& progress) {
  OptimalSupport support{.occupancy = exact_occupancy(mdp, solution.policy, progress)};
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

Solution solve(const EpisodicMdp& mdp) { return backward_induction(mdp, {}); }

OptimalSupport optimal_support(const EpisodicMdp& mdp, const Solution& solution) {
  require_solution_of(mdp, solution);
  return support_of(mdp, solution, {});
}

SolvedModel solve_whole(const Mdp& mdp, const Progress& progress) {
  const auto* episodic = std::get_if<EpisodicMdp>(&mdp);
  if (episodic == nullptr) return {policy_iteration(std::get<DiscountedMdp>(mdp), progress)};
  if (episodic->initial.empty()) return {backward_induction(*episodic, progress)};
  // A step forward follows one action, and a step back all of them.
  const Count actions = episodic->shape.actions;
  const auto stage = [&](Count before, Count share) -> Progress {
    if (!progress) return {};
    return [=, &progress](Count done, Count all) { progress(before * all + share * done, (actions + 1) * all); };
  };
  SolvedModel solved{backward_induction(*episodic, stage(0, actions))};
  solved.support = support_of(*episodic, solved.solution, stage(actions, 1));
  return solved;
}

Tables<Rational> loss_model(const EpisodicMdp& mdp, const Solution& solution) {
  require_solution_of(mdp, solution);
  Tables<Rational> loss{mdp.shape, mdp.initial, {}, mdp.transitions};
  loss.rewards.reserve(mdp.shape.triples());
  for (int triple = 0; triple < mdp.shape.triples(); ++triple) loss.rewards.push_back(solution.gap(triple));
  return loss;
}

}  // namespace fedq
