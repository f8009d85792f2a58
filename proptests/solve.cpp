#include "fedq/mdp/solution.hpp"
#include "support/property.hpp"

namespace fedq::test {
namespace {

/// Steps to the next policy as an odometer does, and returns false after the last.
bool advance(Policy& policy, int actions) {
  for (int& action : policy) {
    if (++action < actions) return true;
    action = 0;
  }
  return false;
}

Rational backup(const Tables<Rational>& mdp, int triple, std::span<const Rational> next, const Rational& discount) {
  Rational total = mdp.reward(triple);
  for (const auto& [state, probability] : mdp.next(triple)) total += discount * probability * next[state];
  return total;
}

/// V^pi by cell, with a last row of zeros.
std::vector<Rational> values_of(const EpisodicMdp& mdp, const Policy& policy) {
  const Shape shape = mdp.shape;
  std::vector<Rational> v(shape.cells() + shape.states);
  for (int cell = shape.cells() - 1; cell >= 0; --cell)
    v[cell] =
        backup(mdp, shape.triple(cell, policy[cell]), std::span(v).subspan(shape.cell(cell / shape.states + 1, 0)), 1);
  return v;
}

/// Solves (I - gamma P) v = r by elimination. The matrix is diagonally dominant, so no pivot is 0.
std::vector<Rational> values_of(const DiscountedMdp& mdp, const Policy& policy) {
  const int states = mdp.shape.states;
  std::vector rows(states, std::vector<Rational>(states + 1));
  for (int s = 0; s < states; ++s) {
    const int pair = mdp.shape.triple(s, policy[s]);
    rows[s][s] = 1;
    rows[s][states] = mdp.reward(pair);
    for (const auto& [next, probability] : mdp.next(pair)) rows[s][next] -= mdp.discount * probability;
  }
  for (int pivot = 0; pivot < states; ++pivot) {
    for (int s = 0; s < states; ++s) {
      const Rational factor = rows[s][pivot] / rows[pivot][pivot];
      for (int column = 0; s != pivot && column <= states; ++column) rows[s][column] -= factor * rows[pivot][column];
    }
  }
  std::vector<Rational> v(states);
  for (int s = 0; s < states; ++s) v[s] = rows[s][states] / rows[s][s];
  return v;
}

template <std::derived_from<Tables<Rational>> Model>
void require_best_of_all_policies(const Model& mdp, const Rational& discount) {
  const Shape shape = mdp.shape;
  Policy policy(shape.cells());
  std::vector<Rational> best = values_of(mdp, policy);
  while (advance(policy, shape.actions))
    std::ranges::transform(best, values_of(mdp, policy), best.begin(), greater<Rational>);

  const Solution solution = solve(mdp);
  RC_ASSERT(solution.v == best);
  RC_ASSERT(values_of(mdp, solution.policy) == best);
  std::optional<Rational> least_gap;
  for (int triple = 0; triple < shape.triples(); ++triple) {
    const int cell = triple / shape.actions;
    const int next = std::same_as<Model, EpisodicMdp> ? shape.cell(cell / shape.states + 1, 0) : 0;
    RC_ASSERT(solution.q[triple] == backup(mdp, triple, std::span(best).subspan(next), discount));
    const Rational gap = best[cell] - solution.q[triple];
    if (gap > 0) least_gap = lesser(gap, least_gap.value_or(gap));
    RC_ASSERT(gap > 0 || solution.policy[cell] <= triple % shape.actions);
  }
  RC_ASSERT(solution.min_gap == least_gap);
}

RC_GTEST_PROP(Solve, FindsTheBestOfAllEpisodicPolicies, ()) {
  const Shape most = *rc::gen::element(Shape{5, 2, 2}, Shape{2, 3, 3}, Shape{5, 1, 4});  // at most 1024 policies
  require_best_of_all_policies(*testing::episodic_mdps(most), 1);
}

RC_GTEST_PROP(Solve, FindsTheBestOfAllDiscountedPolicies, ()) {
  const DiscountedMdp mdp{*testing::episodic_mdps({1, 5, 3}),
                          *rc::gen::suchThat(testing::unit_rationals(), [](const Rational& x) { return x < 1; })};
  require_best_of_all_policies(mdp, mdp.discount);
}

}  // namespace
}  // namespace fedq::test
