#include "fedq/catalogue/robust.hpp"
#include "fedq/mdp/evaluate.hpp"
#include "fedq/robust/agent.hpp"

namespace fedq::claims {

std::vector<Real> bellman(const RobustFacts& facts, const std::vector<Real>& q) {
  const std::vector<Real> values = robust::greedy_values(facts.mdp.shape, q);
  std::vector<Real> result;
  result.reserve(q.size());
  for (int pair = 0; pair < std::ssize(q); ++pair) {
    result.push_back(facts.model.reward(pair) + facts.gamma * expectation(facts.model.next(pair), values));
  }
  return result;
}

Real sup_distance(const std::vector<Real>& a, const std::vector<Real>& b) {
  Real most;
  for (std::size_t i = 0; i < a.size(); ++i) most = greater(most, abs(a[i] - b[i]));
  return most;
}

Errors::Errors(const RobustPath& path) : rho(1 - path.facts->alpha * (1 - path.facts->gamma)) {
  const RobustFacts& f = *path.facts;
  e.push_back(sup_distance({f.parameters.q0.begin(), f.parameters.q0.end()}, f.q_star));
  for (const RobustEpoch& epoch : path.epochs) {
    targets.push_back(bellman(f, epoch.q_before));
    e.push_back(sup_distance(epoch.q_after, f.q_star));
    most_xi = greater(most_xi, xi.emplace_back(sup_distance(epoch.aggregate, targets.back())));
  }
}

}  // namespace fedq::claims
