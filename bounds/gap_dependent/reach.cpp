#include "fedq/catalogue/reach.hpp"

#include "fedq/mdp/evaluate.hpp"

namespace fedq::claims {

Real most_per_episode(const Facts& f, const std::function<Bracket(int)>& cost) {
  const Shape shape = f.shape;
  std::vector<Bracket> most(shape.cells() + shape.states);
  const auto mean = [&](const Law<Real>& law, int step) {
    Bracket sum;
    for (const auto& [state, probability] : law) sum += probability.bracket() * most[shape.cell(step, state)];
    return sum;
  };
  for (int triple = shape.triples() - 1; triple >= 0; --triple) {
    const Bracket value = cost(triple) + mean(f.model.next(triple), triple / shape.pairs() + 1);
    Bracket& best = most[triple / shape.actions];
    best = triple % shape.actions + 1 == shape.actions ? value : greater(best, value);
  }
  if (f.starts != StartRule::adversarial) return Real(mean(f.model.initial, 0));
  Bracket worst = most.front();
  for (const Bracket& value : std::span(most).first(shape.states)) worst = greater(worst, value);
  return Real(worst);
}

Reachable::Reachable(const Path& path) {
  const Facts& f = *path.facts;
  const auto in_all = [&](const auto& cost) { return path.episodes() * most_per_episode(f, cost); };
  gaps = in_all([&](int triple) { return f.gap[triple].bracket(); });
  mistakes = in_all([&](int triple) { return Bracket(f.is_optimal(triple) ? 0 : 1); });
  errors = in_all([&](int triple) { return f.H.bracket() - f.q_star[triple].bracket(); });
  rounds = f.synchronised ? path.reach() : path.episodes();
}

void NoiseRange::add(const Path& path) {
  const Facts& f = *path.facts;
  for (const Block& block : path.blocks) {
    if (block.before > 0) continue;
    const int next_step = f.shape.cell(block.step + 1, 0);
    const Law<Real>& law = f.model.next(block.triple);
    const Real mean = expectation(law, f.v_star, next_step);
    Real& range = at(block.triple);
    for (const auto& outcome : law) range = greater(range, abs(f.v_star[next_step + outcome.state] - mean));
  }
}

}  // namespace fedq::claims
