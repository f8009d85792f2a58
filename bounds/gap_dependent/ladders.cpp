#include "../rung.hpp"
#include "fedq/claims/ladder.hpp"
#include "fedq/mdp/families.hpp"

// Each ladder makes one term lead. Its run is long enough for exploration to end on every rung.
namespace fedq::claims {
namespace {

Shape shape(Count horizon, Count states, Count actions) { return checked_shape(horizon, states, actions); }

/// The trap takes about H^5 iota / gap^2 episodes to give up.
Case trap_rung(Count horizon, Count inverse_gap, Settings settings = {}) {
  settings.episodes = horizon * horizon * horizon * horizon * horizon * inverse_gap * inverse_gap * 300;
  return rung(trap_mdp(shape(horizon, 2, 2), fraction(1, inverse_gap)), std::move(settings));
}

Case flat_rung(const Shape& size, Count inverse_gap, int agents, Count episodes) {
  return rung(flat_mdp(size, fraction(1, inverse_gap)), {.agents = agents, .episodes = episodes});
}

/// A tiny gap in a state that is never reached keeps the logarithms of Theorem 3.3 all but constant.
Case exploring_rung(Count horizon) {
  EpisodicMdp mdp = flat_mdp(shape(horizon, 2, 2), 1);
  mdp.initial = {{0, 1}};
  mdp.rewards[2] = fraction(1, limits::episodes);
  return rung(std::move(mdp), {.episodes = horizon * horizon * horizon * 200});
}

/// Agents reach a rare state one at a time, so that its triggers do not coincide.
Case rare_state_rung(Count agents) {
  EpisodicMdp mdp = flat_mdp({1, 2, 2}, fraction(9, 10));
  const Rational rare = fraction(1, 1'000'000);
  mdp.initial = {{0, 1 - rare}, {1, rare}};
  return rung(std::move(mdp), {.agents = static_cast<int>(agents), .episodes = 100'000'000});
}

/// delta grows with T, so that iota stays put and only the last term of Theorem 3.3 moves.
Case bandit_rung(Count episodes) {
  Case made = rung(flat_mdp({1, 1, 2}, fraction(9, 10)), {.episodes = episodes});
  made.settings.delta = fraction(episodes, 100 * limits::episodes);
  return made;
}

}  // namespace

std::vector<std::vector<AnyCase>> gap_dependent_ladders() {
  constexpr Count longest = limits::episodes;
  const auto horizons = {Count{1}, Count{2}, Count{4}, Count{8}, Count{16}};
  const auto lengths = {Count{1'000'000}, Count{1'000'000'000}, Count{1'000'000'000'000}, longest};
  const auto bernstein = [](const std::optional<Rational>& c) {
    return [c](Count h) {
      Case made = trap_rung(h, 10, {.algorithm = Algorithm::fedq_bernstein, .c = c});
      made.tuning_waived = c.has_value();
      return made;
    };
  };
  return {
      // Regret.
      ladder({"trap", "H"}, horizons, [](Count h) { return trap_rung(h, 10); }),
      ladder({"narrow-trap", "H"}, {1, 2, 4, 8}, [](Count h) { return trap_rung(h, 10'000); }),
      ladder({"bernstein-trap", "H"}, horizons, bernstein(std::nullopt)),
      ladder({"bernstein-trap-constant-c", "H"}, horizons, bernstein(2)),
      ladder({"coins", "H"}, {2, 4, 8},
             [](Count h) { return rung(coins_mdp(shape(h, 3, 2), fraction(1, 10)), {.episodes = 10'000'000'000}); }),
      ladder({"two-state", "H"}, {2, 4, 8},
             [](Count h) {
               return rung(two_state_mdp(static_cast<int>(h), 2, fraction(1, 4 * h)), {.episodes = 10'000'000'000});
             }),
      ladder({"states", "S"}, {2, 4, 8, 16, 32},
             [](Count s) { return flat_rung(shape(2, s, 2), 100, 1, s * 100'000'000); }),
      ladder({"actions", "A"}, {4, 16, 64, 256},
             [](Count a) { return flat_rung(shape(3, 1, a), 100, 1, a * 100'000'000); }),
      ladder({"gaps", "1/gap"}, {10, 100, 1000, 10'000, 100'000},
             [](Count inverse) { return flat_rung({3, 1, 2}, inverse, 1, inverse * inverse * 100'000); }),
      ladder({"burn-in", "M"}, {256, 1024, 4096, 16'384},
             [](Count m) {
               return rung(flat_mdp({1, 1, 2}, fraction(9, 10)), {.agents = static_cast<int>(m), .episodes = 100});
             }),
      ladder({.name = "trap-length", .parameter = "T", .is_logarithmic = true}, lengths,
             [](Count n) { return rung(trap_mdp({6, 2, 2}, 1), {.episodes = n}); }),
      // Rounds: those of type I, of types II and III, and of type IV.
      ladder({"flat", "H"}, horizons, exploring_rung), ladder({"rare-state", "M"}, {4, 16, 64, 256}, rare_state_rung),
      ladder({"narrow-flat", "H"}, horizons,
             [](Count h) { return flat_rung(shape(h, 1, 2), 100, 1, 1'000'000'000'000); }),
      ladder({"late-flat", "H"}, {2, 3, 4, 6, 8}, [](Count h) { return flat_rung(shape(h, 1, 2), 1, 32, longest); }),
      ladder({.name = "bandit-length", .parameter = "T", .is_logarithmic = true}, lengths, bandit_rung)};
}

}  // namespace fedq::claims
