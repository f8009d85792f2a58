#include <fedq/episodic/simulation.hpp>
#include <fedq/mdp/families.hpp>
#include <fedq/robust/simulation.hpp>
#include <iostream>

int main() {
  using namespace fedq;

  const EpisodicMdp river = river_swim(/*horizon=*/4, /*states=*/3);
  const Simulation<double> fedq(river, {.agents = 10, .episodes = 1'000'000'000'000});
  const Totals<double> path = fedq.play(Random(/*seed=*/0));
  std::cout << "V* = " << solve(river).value << ", regret " << path.regret << " in " << path.rounds << " rounds\n";

  const robust::Attack doubling("doubling", [](const auto& view, auto messages) {
    for (int agent = 0; agent < view.byzantine; ++agent) messages[agent] = {2 * view.honest[agent]};
  });
  const robust::Simulation<Rational> robust({river_swim(1, 3), fraction(1, 2)},
                                            {.agents = 9, .byzantine = 2, .attack = doubling});
  const Rational error = robust.play(Random(0)).error.value;
  std::cout << "error " << to_double(error) << '\n';
  return certainly(error <= robust.bound().value()) ? 0 : 1;
}
