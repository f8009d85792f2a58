#pragma once

#include <memory>

#include "fedq/core/error.hpp"
#include "fedq/episodic/server.hpp"

namespace fedq {

/// For each agent and cell, pi, N and V go down; r, n, v and for Bernstein mu go up.
inline Count scalars_per_round(const Parameters& parameters) {
  return Count{parameters.agents} * parameters.shape.cells() * (needs_variance(parameters) ? 7 : 6);
}

/// The agents and the server together: counts go in, tables come out. To replay a round in any number type, call
/// `server.follow(policy)` and then `learn(counts)`.
template <Scalar Number>
class Learner {
 public:
  Learner(const EpisodicMdp& mdp, const Parameters& parameters)
      : server(parameters),
        rewards_(std::make_shared<const Tables<Number>>(
            convert<Number>({mdp.shape, {}, mdp.rewards, {}}, from_rational<Number>))),
        agent_(*rewards_, needs_variance(parameters)) {
    validate_sizes(mdp);
    if (mdp.shape != parameters.shape) refuse("the parameters are for a model of another shape");
  }

  /// One report to the server, which the caller must then close.
  void report(std::span<const Move> moves) { server.absorb(agent_.report(moves, server.policy(), server.values())); }

  void learn(const Counts& counts) {
    for (const Moves& moves : counts) report(moves);
    server.close_round();
  }

  Server<Number> server;

 private:
  std::shared_ptr<const Tables<Number>> rewards_;
  Agent<Number> agent_;
};

}  // namespace fedq
