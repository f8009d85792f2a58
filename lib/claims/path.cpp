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

Facts::Facts(EpisodicMdp model, Parameters chosen, Circumstances circumstances, Precision precision)
    : Circumstances(circumstances),
      mdp(std::move(model)),
      parameters(std::move(chosen)),
      solution(solve(mdp)),
      support(optimal_support(mdp, solution)),
      precision(precision),
      shape(mdp.shape),
      H(shape.horizon),
      S(shape.states),
      A(shape.actions),
      M(parameters.agents),
      L(parameters.span()),
      delta(parameters.delta),
      q_star(solution.q.begin(), solution.q.end()),
      min_gap(solution.min_gap) {
  for (int triple = 0; triple < shape.triples(); ++triple) gap.emplace_back(solution.gap(triple));
  express();
}

Facts::Facts(const Facts& other, Precision precision) : Facts(other) {
  this->precision = precision;
  express();
}

void Facts::express() {
  const auto lifted = [&](const Rational& x) { return lift(x); };
  c = lift(parameters.c);
  iota = lift(parameters.iota);
  t1 = parameters.t1();
  paper_iota = lift(parameters.least_iota());
  v_star.resize(solution.v.size());
  std::ranges::transform(solution.v, v_star.begin(), lifted);
  p_star.resize(support.occupancy.size());
  std::ranges::transform(support.occupancy, p_star.begin(), lifted);
  model = convert<Real>(mdp, lifted);
}

Place Facts::place_of_cell(int cell, Count round) const {
  return {.round = round, .step = cell / shape.states, .state = cell % shape.states};
}

Place Facts::place_of_triple(int triple, Count round) const {
  Place place = place_of_cell(triple / shape.actions, round);
  place.action = triple % shape.actions;
  return place;
}

const std::vector<Real>& Path::occupancy(const Round& round) const {
  auto& slots = shared<OccupancyCache>().slots;
  auto& [policy, reach] = slots[round.policy % slots.size()];
  if (std::exchange(policy, round.policy) != round.policy) reach = fedq::occupancy(facts->model, policies[policy]);
  return reach;
}

}  // namespace fedq::claims
