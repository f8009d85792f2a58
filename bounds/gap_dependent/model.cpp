#include "fedq/mdp/evaluate.hpp"
#include "fedq/sampling/random.hpp"
#include "topics.hpp"

namespace fedq::claims {
namespace {

/// A few policies, of all or of the optimal ones: the first, the last and seeded ones.
std::vector<Policy> some_policies(const Facts& f, bool optimal_only = false) {
  const Shape shape = f.shape;
  std::vector<Policy> policies(shape.triples() > 10'000 ? 3 : 10);
  Random random(shape.triples());
  for (int cell = 0; cell < shape.cells(); ++cell) {
    std::vector<int> actions;
    for (int action = 0; action < shape.actions; ++action) {
      if (!shape.has(shape.triple(cell, action))) continue;
      if (!optimal_only || f.is_optimal(shape.triple(cell, action))) actions.push_back(action);
    }
    for (Policy& policy : policies) policy.push_back(actions.at(random.below(std::ssize(actions))));
    policies[0].back() = actions.front();
    policies[1].back() = actions.back();
  }
  return policies;
}

/// Calls `take(triple, next_cell)` for each move that an optimal action can make before the last step.
void for_each_optimal_move(const Facts& f, std::invocable<int, int> auto take) {
  for (int triple = 0; triple < f.shape.triples() - f.shape.pairs(); ++triple) {
    if (!f.is_optimal(triple)) continue;
    for (const auto& outcome : f.mdp.next(triple))
      take(triple, f.shape.cell(triple / f.shape.pairs() + 1, outcome.state));
  }
}

Claim bellman_equations() {
  const auto check = [](const Facts& f, Judge& judge) {
    const std::vector<Rational>& v_star = f.solution->v;
    for (int cell = 0; cell < f.shape.cells(); ++cell) {
      const auto row = std::span(f.solution->q).subspan(f.shape.triple(cell, 0), f.shape.actions);
      judge.at(f.shape.place_of_cell(cell)).equal(v_star[cell], std::ranges::max(row));
      for (int action = 0; action < f.shape.actions; ++action) {
        const int triple = f.shape.triple(cell, action);
        const Rational ahead = expectation(f.mdp.next(triple), v_star, f.shape.cell(cell / f.shape.states + 1, 0));
        judge.at(f.shape.place_of_triple(triple)).equal(row[action], f.mdp.reward(triple) + ahead);
      }
    }
    for (const Policy& policy : some_policies(f)) {
      const auto values = policy_values<Rational>(f.mdp, policy);
      const auto reach = occupancy<Rational>(f.mdp, policy);
      Rational by_definition;
      for (int cell = 0; cell < f.shape.cells(); ++cell) {
        by_definition += reach[cell] * f.mdp.reward(f.shape.triple(cell, policy[cell]));
        judge.at(f.shape.place_of_cell(cell)).require(Real(values[cell]) <= v_star[cell], "V^pi <= V*");
      }
      judge.at({}).equal(expectation(f.mdp.initial, values), by_definition);
    }
  };
  return {"eq-3", "Equation (3)",
          "Q* = r + P V* and V* = max Q* >= V^pi, and the recursion for V^pi gives the expected reward.",
          Kind::identity, on_models({}, check)};
}

Claim gaps_are_in_range() {
  const auto check = [](const Facts& f, Judge& judge) {
    for (int cell = 0; cell < f.shape.cells(); ++cell) {
      Real least = f.H;
      for (int triple = f.shape.triple(cell, 0); triple < f.shape.triple(cell + 1, 0); ++triple) {
        judge.at(f.shape.place_of_triple(triple))
            .sides("the gap", "H - h + 1")
            .at_most(f.gap[triple], f.shape.horizon - cell / f.shape.states);
        least = lesser(least, f.gap[triple]);
      }
      judge.at(f.shape.place_of_cell(cell)).equal(least, 0);
    }
  };
  return {"def-2.1", "Definition 2.1",
          "Every gap at step h is in [0, H - h + 1], and each state has an action of gap 0.", Kind::sure,
          on_models({has_gap}, check)};
}

Claim g_mdps_have_one_occupancy() {
  const auto check = [](const Facts& f, Judge& judge) {
    const auto optimal = some_policies(f, /*optimal_only=*/true);
    if (!f.support.is_g_mdp()) return judge.part("several optimal policies").equal(optimal[0] != optimal[1], true);
    for (const Policy& policy : optimal) {
      const auto reach = occupancy<Rational>(f.mdp, policy);
      for (int cell = 0; cell < f.shape.cells(); ++cell)
        judge.at(f.shape.place_of_cell(cell)).equal(reach[cell], f.support.occupancy[cell]);
    }
  };
  return {"def-3.2", "Definition 3.2",
          "A unique optimal policy makes a G-MDP, and condition (b) along one optimal policy implies condition (a).",
          Kind::sure, on_models({}, check)};
}

Claim support_is_closed() {
  const auto check = [](const Facts& f, Judge& judge) {
    for_each_optimal_move(f, [&](int triple, int next) {
      if (f.support.occupancy[triple / f.shape.actions] > 0)
        judge.at(f.shape.place_of_triple(triple))
            .sides("0", "P* of the next state")
            .below(0, f.support.occupancy[next]);
    });
  };
  return {"lemma-g.2", "Lemma G.2", "An optimal action in a state with P* > 0 leads only to states with P* > 0.",
          Kind::sure, on_models({g_mdp}, check)};
}

// Only an episode with no non-optimal action so far can break it, so those are all followed.
Claim leaving_the_policy_takes_a_mistake() {
  const auto check = [](const Facts& f, Judge& judge) {
    std::vector<bool> flawless(f.shape.cells());
    for (const auto& start : f.mdp.initial) flawless[start.state] = true;
    for_each_optimal_move(
        f, [&](int triple, int next) { flawless[next] = flawless[next] || flawless[triple / f.shape.actions]; });
    for (int triple = 0; triple < f.shape.triples(); ++triple) {
      const int cell = triple / f.shape.actions;
      if (flawless[cell] && f.shape.has(triple))
        judge.at(f.shape.place_of_triple(triple))
            .sides("1[the action is not pi*'s]", "1[it is not optimal]")
            .at_most(triple % f.shape.actions != f.solution->policy[cell], !f.is_optimal(triple));
    }
  };
  return {"eq-54", "Equation (54)", "In any episode, an action other than pi*'s comes at or after a non-optimal one.",
          Kind::sure, on_models({g_mdp}, check)};
}

Claim occupancies_part_slowly() {
  const auto check = [](const Facts& f, Judge& judge) {
    std::vector<Policy> policies = some_policies(f);
    policies.insert(policies.begin(), f.solution->policy);
    std::vector<std::tuple<int, Rational, Rational>> comparisons;
    std::vector<Rational> furthest(f.shape.horizon);  // that two of these policies came apart
    auto other_reach = occupancy<Rational>(f.mdp, policies.front());
    for (std::size_t i = 1; i < policies.size(); ++i) {
      auto reach = occupancy<Rational>(f.mdp, policies[i]);
      Rational disagreement;
      for (int step = 0; step < f.shape.horizon; ++step) {
        Rational distance;
        const Rational bound = 2 * disagreement;
        for (int cell = f.shape.cell(step, 0); cell < f.shape.cell(step + 1, 0); ++cell) {
          distance += abs(reach[cell] - other_reach[cell]);
          if (policies[i][cell] != policies[i - 1][cell]) disagreement += reach[cell];
        }
        furthest[step] = greater(furthest[step], distance);
        comparisons.emplace_back(step, distance, bound);
      }
      other_reach = std::move(reach);
    }
    for (const auto& [step, distance, bound] : comparisons)
      judge.at({.step = step})
          .sides("the L1 distance of the state laws", "twice the chance of an earlier disagreement")
          .at_most(distance, bound, furthest[step]);
  };
  return {"eq-58", "Equation (58)",
          "The L1 distance of two policies' state laws at a step is at most twice the summed chance that they "
          "disagreed before it.",
          Kind::sure, on_models({}, check)};
}

}  // namespace

Claims model_claims() {
  return {bellman_equations(),
          gaps_are_in_range(),
          g_mdps_have_one_occupancy(),
          support_is_closed(),
          leaving_the_policy_takes_a_mistake(),
          occupancies_part_slowly()};
}

}  // namespace fedq::claims
