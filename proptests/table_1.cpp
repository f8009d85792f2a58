#include "support/generated.hpp"

namespace fedq::test {
namespace {

using claims::Case;
using testing::between, testing::magnitudes;

/// FedQ's generated cases, handed to another learner and then to `tune`.
rc::Gen<Case> cases_for(std::string_view algorithm, const Runs& runs, void (*tune)(Settings&) = [](Settings&) {}) {
  return rc::gen::exec([=] {
    Case made = *cases_of(runs);
    const Settings old = made.settings;
    made.settings = {.algorithm = algorithm, .agents = old.agents, .episodes = old.episodes, .delta = old.delta};
    tune(made.settings);
    return made;
  });
}

Runs at_least(Count episodes) { return {.method = sampled, .least_episodes = episodes}; }

Runs ten_paths() { return {.models = gapped_mdps({3, 2, 2}), .method = sampled, .many_paths = true}; }

rc::Gen<Case> advantage(const Runs& runs) {
  return cases_for(Algorithm::fedq_advantage, runs, [](Settings& settings) {
    settings.iota = fraction(4, *magnitudes(1, 1000));
    settings.own["n0"] = Rational(*magnitudes(1, 100));
  });
}

void add_liars(Settings& settings) {
  settings.own["byzantine"] = Rational(*between(0, (settings.agents - 1) / 3));
  settings.own["attack"] = *rc::gen::element<std::string>("none", "huge", "flip", "edge", "spam");
}

rc::Gen<Case> byzan_under_any_attack(const Runs& runs) {
  return cases_for(Algorithm::byzan_ucbvi, runs, [](Settings& settings) {
    settings.own["byzantine"] = Rational(*between(0, (settings.agents - 1) / 2));
    settings.own["attack"] = *rc::gen::element<std::string>("none", "huge", "flip", "edge", "sink", "spam");
  });
}

Lengths lengths_of(std::string_view algorithm, void (*tune)(Settings&) = [](Settings&) {}) {
  return {cases_for(algorithm, {.models = gapped_mdps({2, 2, 2}, 1, 10), .method = sampled, .agents = {1, 4}}, tune)};
}

CLAIM_PROPERTY(Advantage, HasStagesOfTheStatedSizes, "advantage-stages", advantage(Runs{}))
CLAIM_PROPERTY(Advantage, NeverRaisesQOrV, "advantage-descent", advantage({.method = exact, .least_episodes = 60}))
CLAIM_PROPERTY(Advantage, SetsEachReferenceOnce, "advantage-reference", advantage(at_least(1000)))
CLAIM_PROPERTY(Advantage, ObeysItsBoundOnTheRounds, "advantage-rounds", advantage(at_least(1'000'000)))
CLAIM_PROPERTY(Advantage, IsOptimisticOnShortRuns, "advantage-optimism-early",
               cases_for(Algorithm::fedq_advantage, ten_paths(), [](Settings& settings) {
                 settings.iota = 20;
                 settings.episodes = *between(10'000, 200'000) / settings.agents;
               }))

CLAIM_PROPERTY(Byzan, RationsRequests, "byzan-requests", byzan_under_any_attack(Runs{}))
CLAIM_PROPERTY(Byzan, SynchronisesSeldom, "byzan-rounds", byzan_under_any_attack(at_least(100'000)))
// An allowance of 3 delta = 3/5 is settled by ten paths.
CLAIM_PROPERTY(Byzan, IsOptimisticUnlessALieIsNegative, "byzan-optimism",
               cases_for(Algorithm::byzan_ucbvi, ten_paths(), [](Settings& settings) {
                 add_liars(settings);
                 settings.delta = fraction(1, 5);
                 settings.episodes = *magnitudes(Count{1000}, Count{1'000'000'000'000});
               }))

CLAIM_PROPERTY(UcbviCode, AtMostDoublesACount, "ucbvi-code-doubling", cases_for(Algorithm::fed_ucbvi, Runs{}))

CLAIM_PROPERTY(Table1, BoundsHoeffdingsRegret, "table-1-hoeffding-regret", lengths_of(hoeffding))
CLAIM_PROPERTY(Table1, BoundsHoeffdingsRounds, "table-1-hoeffding-rounds", lengths_of(hoeffding))
CLAIM_PROPERTY(Table1, BoundsBernsteinsRegret, "table-1-bernstein-regret", lengths_of(bernstein))
CLAIM_PROPERTY(Table1, BoundsBernsteinsRounds, "table-1-bernstein-rounds", lengths_of(bernstein))
CLAIM_PROPERTY(Table1, BoundsAdvantagesRegret, "table-1-advantage-regret", lengths_of(Algorithm::fedq_advantage))
CLAIM_PROPERTY(Table1, BoundsAdvantagesRounds, "table-1-advantage-rounds", lengths_of(Algorithm::fedq_advantage))
CLAIM_PROPERTY(Table1, BoundsByzansRegret, "table-1-byzan-regret", lengths_of(Algorithm::byzan_ucbvi, add_liars))
CLAIM_PROPERTY(Table1, BoundsByzansRounds, "table-1-byzan-rounds", lengths_of(Algorithm::byzan_ucbvi, add_liars))
CLAIM_PROPERTY(Table1, BoundsTheRoundsOfUcbvisCode, "table-1-ucbvi-code-rounds", lengths_of(Algorithm::fed_ucbvi))

}  // namespace
}  // namespace fedq::test
