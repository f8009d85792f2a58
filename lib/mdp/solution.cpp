#include "fedq/mdp/solution.hpp"

#include <algorithm>
#include <numbers>
#include <span>

#include "fedq/core/error.hpp"
#include "fedq/core/progress.hpp"
#include "fedq/mdp/evaluate.hpp"

// FLINT defines `ulong` and `slong` as macros, so it comes last.
#include <flint/fmpq.h>
#include <flint/fmpq_mat.h>

namespace fedq {
namespace {

mpq_srcptr fraction_in(const Rational& value) { return value.backend().data(); }
mpq_srcptr fraction_in(const Outcome<Rational>& outcome) { return fraction_in(outcome.probability); }

Integer common_denominator(const std::ranges::sized_range auto& items) {
  Integer result = 1;
  auto* common = result.backend().data();
  for (const auto& item : items) {
    const auto* own = mpq_denref(fraction_in(item));
    if (mpz_divisible_p(common, own) == 0) mpz_lcm(common, common, own);
  }
  return result;
}

/// Fractions over their least common denominator, so that a sum of products needs one gcd and not one per term.
struct CommonFractions {
  std::vector<Integer> numerators;
  Integer denominator;

  explicit CommonFractions(const std::ranges::sized_range auto& items) : denominator(common_denominator(items)) {
    numerators.reserve(items.size());
    for (const auto& item : items) {
      auto* scaled = numerators.emplace_back().backend().data();
      mpz_divexact(scaled, denominator.backend().data(), mpq_denref(fraction_in(item)));
      mpz_mul(scaled, scaled, mpq_numref(fraction_in(item)));
    }
  }
};

/// The Bellman optimality equation (3), one step at a time.
class Backup {
 public:
  explicit Backup(const Tables<Rational>& mdp) : mdp_(mdp), rows_(mdp.transitions.begin(), mdp.transitions.end()) {}

  /// Sets Q = r + P `next_values` at `step`, and V and the policy from it.
  void apply(int step, std::span<const Rational> next_values, Solution& solution) const {
    const Shape shape = mdp_.shape;
    const CommonFractions values(next_values);
    Rational mean;
    auto* exact_mean = mean.backend().data();
    for (int cell = shape.cell(step, 0); cell < shape.cell(step + 1, 0); ++cell) {
      throw_if_cancelled();
      const int first = shape.triple(cell, 0);
      for (int triple = first; triple < first + shape.actions; ++triple) {
        const Law<Rational>& law = mdp_.next(triple);
        const Rational* expected = &next_values[law.front().state];
        if (law.size() > 1) {
          const CommonFractions& row = rows_[triple % rows_.size()];
          mpz_set_ui(mpq_numref(exact_mean), 0);
          for (std::size_t j = 0; j < law.size(); ++j) {
            mpz_addmul(mpq_numref(exact_mean), row.numerators[j].backend().data(),
                       values.numerators[law[j].state].backend().data());
          }
          mpz_mul(mpq_denref(exact_mean), row.denominator.backend().data(), values.denominator.backend().data());
          mpq_canonicalize(exact_mean);
          expected = &mean;
        }
        add(solution.q[triple], mdp_.reward(triple), *expected);
      }
      const auto row = std::span(solution.q).subspan(first, shape.actions);
      const auto best = std::ranges::max_element(row);
      solution.policy[cell] = static_cast<int>(best - row.begin());
      solution.v[cell] = *best;
    }
  }

  /// A solution with room for `value_rows` rows of V.
  [[nodiscard]] Solution blank(int value_rows) const {
    const Shape shape = mdp_.shape;
    return {.shape = shape,
            .q = std::vector<Rational>(shape.triples()),
            .v = std::vector<Rational>(shape.cell(value_rows, 0)),
            .policy = Policy(shape.cells())};
  }

  /// Sets the value under the start law and the minimum gap.
  void summarise(Solution& solution) const {
    solution.value = expectation(mdp_.initial, solution.v);
    Rational gap;
    for (int cell = 0; cell < mdp_.shape.cells(); ++cell) {
      const Rational* runner_up = nullptr;
      for (const Rational& q : std::span(solution.q).subspan(mdp_.shape.triple(cell, 0), mdp_.shape.actions)) {
        if (mpq_equal(q.backend().data(), solution.v[cell].backend().data()) != 0) continue;
        if (runner_up == nullptr || q > *runner_up) runner_up = &q;
      }
      if (runner_up == nullptr) continue;
      subtract(gap, solution.v[cell], *runner_up);
      if (!solution.min_gap || gap < *solution.min_gap) solution.min_gap = gap;
    }
  }

 private:
  const Tables<Rational>& mdp_;
  std::vector<CommonFractions> rows_;
};

class Matrix {
 public:
  Matrix(int rows, int columns) { fmpq_mat_init(&entries_, rows, columns); }
  Matrix(const Matrix&) = delete;
  Matrix& operator=(const Matrix&) = delete;
  ~Matrix() { fmpq_mat_clear(&entries_); }

  fmpq_mat_struct* get() { return &entries_; }
  void set(int row, int column, const Rational& x) {
    fmpq_set_mpq(fmpq_mat_entry(get(), row, column), x.backend().data());
  }

 private:
  fmpq_mat_struct entries_{};
};

/// Solves (I - gamma P_pi) V = r_pi.
std::vector<Rational> discounted_values(const DiscountedMdp& mdp, const Policy& policy) {
  const int states = mdp.shape.states;
  Matrix system(states, states);
  Matrix rewards(states, 1);
  Matrix unknown(states, 1);
  fmpq_mat_one(system.get());
  for (int state = 0; state < states; ++state) {
    const int pair = mdp.shape.triple(state, policy[state]);
    rewards.set(state, 0, mdp.reward(pair));
    for (const auto& [next, probability] : mdp.next(pair)) {
      system.set(state, next, (next == state ? 1 : 0) - mdp.discount * probability);
    }
  }
  fmpq_mat_solve(unknown.get(), system.get(), rewards.get());  // never singular, as gamma < 1
  std::vector<Rational> values(states);
  for (int state = 0; state < states; ++state) {
    fmpq_get_mpq(values[state].backend().data(), fmpq_mat_entry(unknown.get(), state, 0));
  }
  return values;
}

/// Value iteration in doubles. It only saves exact iterations: the result does not depend on it.
Policy first_guess(const DiscountedMdp& mdp) {
  constexpr int most_sweeps = 2000;
  const Tables<double> rough = convert<double>(mdp, from_rational<double>);
  const double discount = to_double(mdp.discount);
  std::vector<double> values(mdp.shape.states);
  std::vector<double> q(mdp.shape.actions);
  Policy policy(mdp.shape.states);
  bool moved = true;
  for (int sweep = 0; sweep < most_sweeps && std::exchange(moved, false); ++sweep) {
    for (int state = 0; state < mdp.shape.states; ++state) {
      for (int action = 0; action < mdp.shape.actions; ++action) {
        const int pair = mdp.shape.triple(state, action);
        q[action] = rough.reward(pair) + discount * expectation(rough.next(pair), values);
      }
      policy[state] = static_cast<int>(std::ranges::max_element(q) - q.begin());
      moved |= std::exchange(values[state], q[policy[state]]) != q[policy[state]];
    }
  }
  return policy;
}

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

Solution solve(const DiscountedMdp& mdp) {
  validate(mdp, StartLaw::optional);
  if (mdp.shape.states > limits::discounted_states) {
    refuse("{} states are past the limit of {} for an exact discounted solution", mdp.shape.states,
           limits::discounted_states);
  }
  const Backup backup(mdp);
  Solution solution = backup.blank(1);
  solution.policy = first_guess(mdp);
  std::vector<Rational> values;
  while (values != solution.v) {
    values = discounted_values(mdp, solution.policy);
    std::vector<Rational> discounted = values;
    for (Rational& value : discounted) value *= mdp.discount;
    backup.apply(0, discounted, solution);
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
  require_solution_of(mdp, solution);
  Tables<Rational> loss{mdp.shape, mdp.initial, {}, mdp.transitions};
  loss.rewards.reserve(mdp.shape.triples());
  for (int triple = 0; triple < mdp.shape.triples(); ++triple) loss.rewards.push_back(solution.gap(triple));
  return loss;
}

}  // namespace fedq
