#include "fedq/mdp/families.hpp"
#include "property.hpp"

namespace fedq::test {

using testing::between;
using testing::magnitudes;

namespace {

/// Ten clean paths show, at the level 1e-3, that a claim fails with probability at most 1/2.
template <std::convertible_to<claims::AnyCase> OneCase>
void settle_by_paths(OneCase& made) {
  made.settings.delta = fraction(1, 2);
  made.paths = 10;
}

}  // namespace

rc::Gen<EpisodicMdp> gapped_mdps(const Shape& most, int coarsest, int finest) {
  return rc::gen::exec([=] {
    const Shape shape{*between(1, most.horizon), *between(1, most.states), *between(2, most.actions)};
    const Rational gap = fraction(1, *magnitudes(coarsest, finest));
    return gap_mdp(shape, gap, *between(0, 1'000'000));
  });
}

rc::Gen<EpisodicMdp> branching(const rc::Gen<EpisodicMdp>& models) {
  return rc::gen::suchThat(models, [](const EpisodicMdp& mdp) {
    return std::min({mdp.shape.horizon, mdp.shape.states, mdp.shape.actions}) > 1;
  });
}

Runs long_runs(int agents) {
  return {.models = rc::gen::weightedOneOf<EpisodicMdp>({{3, gapped_mdps({3, 2, 2})}, {1, gapped_mdps(largest)}}),
          .method = sampled,
          .agents = {1, agents},
          .least_episodes = limits::episodes};
}

rc::Gen<claims::Case> cases_of(const Runs& runs) {
  return rc::gen::exec([runs] {
    const auto [fewest, most] = runs.agents;
    // The cost of a run grows with M, so most have few agents.
    const auto agents = rc::gen::weightedOneOf<int>({{9, magnitudes(fewest, most)}, {1, rc::gen::just(most)}});
    claims::Case made = *testing::cases(runs.models.value_or(testing::episodic_mdps(largest)), agents,
                                        runs.method ? *runs.method : *rc::gen::element(exact, sampled));
    made.settings.algorithm = runs.algorithm.value_or(made.settings.algorithm);
    made.settings.episodes = std::max(made.settings.episodes, runs.least_episodes);
    if (runs.many_paths) settle_by_paths(made);
    return made;
  });
}

rc::Gen<claims::RobustCase> cases_of(const RobustRuns& runs) {
  return rc::gen::map(testing::robust_cases(runs.method), [runs](claims::RobustCase made) {
    robust::Settings& settings = made.settings;
    if (runs.no_adversary) settings.byzantine = 0;
    if (runs.many_paths) settle_by_paths(made);
    if (runs.steered_mean) {
      settings.byzantine = 1;
      settings.agents = std::max(settings.agents, 3);
      apply({.attack = "steer", .aggregator = robust::Aggregator::mean}, made);
    }
    if (runs.four_buckets_each) {
      settings.aggregator = robust::Aggregator::median_of_means;
      settings.buckets = std::max(1, 4 * settings.byzantine);
      settings.agents = std::max(settings.agents, *settings.buckets);
    }
    return made;
  });
}

Random any_random() { return Random(*rc::gen::noShrink(between(0, 1'000'000'000))); }

}  // namespace fedq::test
