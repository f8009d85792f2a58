#pragma once

#include "fedq/catalogue.hpp"

/// The trivial bounds: the most that any learner could reach on a model.
namespace fedq::claims {

/// The greatest mean, over all policies and over the starts if an adversary picks them, of the sum of `cost(triple)`
/// along an episode.
Real most_per_episode(const Facts& facts, const std::function<Bracket(int triple)>& cost);

/// Over the episodes of one path, so far.
struct Reachable {
  explicit Reachable(const Path& path);

  Real gaps;      // the worst policy's regret
  Real mistakes;  // visits with a non-optimal action
  Real errors;    // the sum of Q - Q* for a Q that stays at H
  Real rounds;    // one for each episode that the agents play together
};

/// By triple, the furthest that V* of a next state can be from its mean.
struct NoiseRange : std::vector<Real> {
  explicit NoiseRange(const Path& path) : vector(path.facts->shape.triples()) { add(path); }
  void add(const Path& path);
};

}  // namespace fedq::claims
