#include "fedq/claims/path.hpp"

#include "fedq/mdp/evaluate.hpp"

namespace fedq::claims {
namespace {

/// The occupancies of recent policies. All of them would not fit for a long path on a large model.
struct OccupancyCache {
  explicit OccupancyCache(const Path& path) : slots(std::max(1, 200'000 / path.facts->shape.cells()), {-1, {}}) {
    slots.resize(std::min(slots.size(), path.policies.size()));
  }
  mutable std::vector<std::pair<int, std::vector<Real>>> slots;
};

}  // namespace

Facts::Facts(SolvedPointer solved, Parameters chosen, Precision precision)
    : CommonFacts(std::move(solved), chosen.agents, chosen.delta, precision),
      mdp{solution->mdp},
      parameters(std::move(chosen)),
      support(optimal_support(mdp, *solution)),
      learner(parameters.properties()),
      H(shape.horizon),
      S(shape.states),
      A(shape.actions),
      L(parameters.span()),
      c(lift(parameters.c)),
      iota(lift(parameters.iota)),
      t1(parameters.t1()),
      paper_iota(lift(parameters.least_iota())),
      gap(solution->exact_gaps),
      min_gap(solution->min_gap) {
  if (precision == Precision::exact) blur = bonus_blur;
  for (const Rational& value : solution->v) v_star.push_back(lift(value));
  for (const Rational& chance : support.occupancy) p_star.push_back(lift(chance));
}

const std::vector<Real>& Path::occupancy(const Round& round) const {
  auto& slots = shared<OccupancyCache>().slots;
  auto& [policy, reach] = slots[round.policy % slots.size()];
  if (std::exchange(policy, round.policy) != round.policy) reach = fedq::occupancy(facts->model, policies[policy]);
  return reach;
}

}  // namespace fedq::claims
