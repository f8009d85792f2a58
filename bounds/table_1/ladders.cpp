#include "../rung.hpp"
#include "fedq/claims/ladder.hpp"
#include "fedq/mdp/families.hpp"
#include "fedq/mdp/file.hpp"

// On a fixed model regret grows like ln T at most, so a bound in sqrt(T) is reached only if the gap shrinks like
// 1 / sqrt(T). There even a learner that never learns meets it, so each learner also has a ladder with a fixed gap.
namespace fedq::claims {
namespace {

using Ladders = std::vector<std::vector<AnyCase>>;

/// One learner's ladders. It tells apart the arms of `flat` within `patience` H^2 S^`power_of_states` A / gap^2
/// episodes.
struct Climber {
  std::string name;
  Settings settings;
  double patience = 1;
  int power_of_states = 1;
  Count noisy_paths = 0;  // if not 0, its bonus follows the variance, and its ladders in T toss coins

  [[nodiscard]] double episodes_at_gap_one(const Shape& size) const {
    return patience * size.horizon * size.horizon * std::pow(size.states, power_of_states) * size.actions;
  }
  [[nodiscard]] Case on(EpisodicMdp mdp, Count agents, Count episodes) const {
    Settings own = settings;
    own.agents = static_cast<int>(agents);
    own.episodes = episodes;
    return rung(std::move(mdp), std::move(own));
  }
  [[nodiscard]] Case on_flat(const Shape& size, Count inverse_gap, Count agents = 1) const {
    const double episodes = episodes_at_gap_one(size) * std::pow(inverse_gap, 2) / static_cast<double>(agents);
    return on(flat_mdp(size, fraction(1, inverse_gap)), agents, static_cast<Count>(episodes));
  }
  [[nodiscard]] Case on_two_arms(Count inverse_gap, Count episodes) const {
    const Rational gap = fraction(1, inverse_gap);
    Case made = on(noisy_paths > 0 ? coins_mdp({2, 3, 2}, gap) : flat_mdp({2, 1, 2}, gap), settings.agents, episodes);
    made.paths = std::max(made.paths, noisy_paths);
    return made;
  }

  [[nodiscard]] std::vector<AnyCase> shrinking_gap() const {
    // Coins hide a gap from any learner for 1 / gap^2 episodes.
    const double scale = noisy_paths > 0 ? 1 : episodes_at_gap_one({2, 1, 2});
    return ladder({name + "-shrinking-gap", "T"}, {100'000'000, 10'000'000'000, 1'000'000'000'000, 100'000'000'000'000},
                  [&](Count n) { return on_two_arms(std::llround(std::sqrt(static_cast<double>(n) / scale)), n); });
  }
  [[nodiscard]] std::vector<AnyCase> lengths(std::invocable<Count> auto run_for) const {
    return ladder({.name = name + "-length", .parameter = "T", .is_logarithmic = true},
                  {1'000'000'000, 1'000'000'000'000, limits::episodes}, run_for);
  }
  [[nodiscard]] std::vector<AnyCase> fixed_gap() const {
    return lengths([&](Count n) { return on_two_arms(100, n); });
  }
  /// This is no G-MDP, so Theorem 3.3 stays off it. At H = 2 its rounds of type III would outlast the ladder.
  [[nodiscard]] std::vector<AnyCase> tied_roads() const {
    return lengths([&](Count n) { return on(episodic(built_in_mdp("tied-roads")), 1, n); });
  }
  [[nodiscard]] std::vector<AnyCase> agents() const {
    return ladder({name + "-agents", "M"}, {1, 4, 16, 64},
                  [&](Count m) { return on_flat({2, 1, 2}, 100 * std::llround(std::sqrt(m)), m); });
  }
  void add_sizes(Ladders& all) const {
    // FedQ-Advantage's N0 grows like H^5, and its cost leads the regret of any run that we can afford. So its ladder in
    // H has a wide gap, and judges only the rounds.
    const bool has_reference = settings.algorithm->properties.reference_advantage;
    all.push_back(ladder({name + "-steps", "H"}, {2, 4, 8, 16}, [&](Count h) {
      const Shape size = checked_shape(h, 1, 2);
      return has_reference ? on(flat_mdp(size, fraction(1, 10)), 1, 10'000'000'000'000) : on_flat(size, 10'000);
    }));
    all.push_back(
        ladder({name + "-states", "S"}, {1, 4, 16, 64}, [&](Count s) { return on_flat(checked_shape(2, s, 2), 100); }));
    all.push_back(
        ladder({name + "-actions", "A"}, {16, 64, 256}, [&](Count a) { return on_flat(checked_shape(2, 1, a), 100); }));
  }
};

Climber under_attack(const std::string& attack) {
  return {"byzan-" + attack,
          {.algorithm = Algorithm::byzan_ucbvi, .agents = 4, .own = {{"byzantine", Rational(1)}, {"attack", attack}}},
          10'000};
}

}  // namespace

Ladders worst_case_ladders() {
  // FedQ's ladders in H, S and A are those of the gap-dependent bounds.
  const Climber with_hoeffding{"hoeffding", {}, 500};
  const Climber with_bernstein{"bernstein", {.algorithm = Algorithm::fedq_bernstein}, 500};
  Ladders all{with_hoeffding.shrinking_gap(),       with_hoeffding.agents(),          with_hoeffding.tied_roads(),
              with_bernstein.shrinking_gap(),       with_bernstein.agents(),          with_bernstein.tied_roads(),
              under_attack("edge").shrinking_gap(), under_attack("edge").fixed_gap(), under_attack("sink").fixed_gap()};
  for (const Climber& rival : {Climber{"advantage", {.algorithm = Algorithm::fedq_advantage}, 100, 1, 12},
                               Climber{"byzan", {.algorithm = Algorithm::byzan_ucbvi}, 2000, 2},
                               Climber{"ucbvi-code", {.algorithm = Algorithm::fed_ucbvi}, 100, 1, 300}}) {
    all.insert(all.end(), {rival.shrinking_gap(), rival.fixed_gap(), rival.agents()});
    rival.add_sizes(all);
  }
  return all;
}

}  // namespace fedq::claims
