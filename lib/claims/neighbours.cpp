#include "neighbours.hpp"

namespace fedq::claims {
namespace {

using Model = Tables<Rational>;

/// A model is changed entry by entry only up to this size.
constexpr int most_edited_triples = 64;

/// The model without one step, state or action; -1 keeps them all. Moves to the lost state go to the first one left.
Model without(const Model& mdp, int lost_step, int lost_state, int lost_action) {
  const auto renumbered = [&](Law<Rational> law) {
    for (auto& outcome : law) {
      if (lost_state >= 0 && outcome.state >= lost_state)
        outcome.state = outcome.state == lost_state ? 0 : outcome.state - 1;
    }
    return merged(std::move(law));
  };
  const Shape shape = mdp.shape;
  const auto less = [](int size, int lost) { return lost < 0 ? size : size - 1; };
  Model smaller{{less(shape.horizon, lost_step), less(shape.states, lost_state), less(shape.actions, lost_action)},
                renumbered(mdp.initial)};
  for (int triple = 0; triple < shape.triples(); ++triple) {
    const int cell = triple / shape.actions;
    if (cell / shape.states == lost_step || cell % shape.states == lost_state || triple % shape.actions == lost_action)
      continue;
    smaller.rewards.push_back(mdp.reward(triple));
    smaller.transitions.push_back(renumbered(mdp.next(triple)));
  }
  return smaller;
}

std::vector<Rational> simpler_rewards(const Rational& reward) {
  std::vector<Rational> rewards{0, 1, fraction(1, 2)};
  rewards.erase(std::ranges::find(rewards, reward), rewards.end());
  return rewards;
}

std::vector<Law<Rational>> simpler_laws(const Law<Rational>& law) {
  const int first = law.front().state;
  const int last = law.back().state;
  std::vector<Law<Rational>> laws{
      {{0, 1}}, {{first, 1}}, {{last, 1}}, merged({{first, fraction(1, 2)}, {last, fraction(1, 2)}})};
  laws.erase(std::ranges::find(laws, law), laws.end());
  return laws;
}

std::vector<Model> simpler_models(const Model& mdp) {
  std::vector<Model> models;
  const Shape shape = mdp.shape;
  const auto ends = [](int size) { return size > 1 ? std::vector{size - 1, 0} : std::vector<int>(); };
  for (const int step : ends(shape.horizon)) models.push_back(without(mdp, step, -1, -1));
  for (const int state : ends(shape.states)) models.push_back(without(mdp, -1, state, -1));
  for (const int action : ends(shape.actions)) models.push_back(without(mdp, -1, -1, action));
  if (shape.triples() > most_edited_triples) return models;
  for (const auto& law : simpler_laws(mdp.initial)) models.emplace_back(mdp).initial = law;
  for (std::size_t i = 0; i < mdp.rewards.size(); ++i) {
    for (const auto& reward : simpler_rewards(mdp.rewards[i])) models.emplace_back(mdp).rewards[i] = reward;
  }
  for (std::size_t i = 0; i < mdp.transitions.size(); ++i) {
    for (const auto& law : simpler_laws(mdp.transitions[i])) models.emplace_back(mdp).transitions[i] = law;
  }
  return models;
}

/// `least`, half and one less, as far as they are smaller.
std::vector<Count> smaller_counts(Count count, Count least) {
  std::vector<Count> counts{least, count / 2, count - 1};
  std::erase_if(counts, [&](Count smaller) {
    return smaller < least || smaller >= count || (smaller > 8 && smaller + 1 == count);
  });
  counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
  return counts;
}

void mutate(Model& mdp, Random& random) {
  const Shape shape = mdp.shape;
  const auto below = [&](int size) { return static_cast<int>(random.below(size)); };
  const auto share = [&] { return below(2) == 0 ? Rational(below(2)) : fraction(below(17), 16); };
  const auto law = [&] {
    const Rational first = below(2) == 0 ? fraction(1, 2) : share();
    return merged({{below(shape.states), first}, {below(shape.states), 1 - first}});
  };
  mdp = without(mdp, -1, -1, -1);  // one entry per triple
  const int choice = below(16);
  if (choice < 7) {
    mdp.rewards[below(shape.triples())] = share();
  } else if (choice < 12) {
    mdp.transitions[below(shape.triples())] = law();
  } else if (choice == 12) {
    mdp.initial = law();
  } else if (const int size = std::array{shape.horizon, shape.states, shape.actions}.at(choice - 13); size > 1) {
    const int lost = below(size);
    mdp = without(mdp, choice == 13 ? lost : -1, choice == 14 ? lost : -1, choice == 15 ? lost : -1);
  }
}

template <std::integral Whole>
void nudge(Whole& count, Count most, Random& random) {
  const std::array<Count, 6> choices{count - 1, count + 1, count / 2, Count{count} * 2, count / 30, Count{count} * 30};
  count = static_cast<Whole>(std::clamp<Count>(choices.at(random.below(choices.size())), 1, most));
}

}  // namespace

std::vector<Case> simpler(const Case& than) {
  std::vector<Case> cases;
  for (const Count agents : smaller_counts(than.settings.agents, 1))
    cases.emplace_back(than).settings.agents = static_cast<int>(agents);
  for (const Count episodes : smaller_counts(than.settings.episodes, 1))
    cases.emplace_back(than).settings.episodes = episodes;
  for (Model& mdp : simpler_models(than.mdp)) cases.emplace_back(than).mdp = {std::move(mdp)};
  return cases;
}

std::vector<RobustCase> simpler(const RobustCase& than) {
  std::vector<RobustCase> cases;
  const robust::Settings& settings = than.settings;
  if (!settings.q0.empty() || settings.allowed.alpha_above_one || settings.allowed.too_few_buckets) return cases;
  for (const Count agents : smaller_counts(settings.agents, 1))
    cases.emplace_back(than).settings.agents = static_cast<int>(agents);
  for (const Count samples : smaller_counts(settings.samples, 1)) cases.emplace_back(than).settings.samples = samples;
  for (Model& mdp : simpler_models(than.mdp)) cases.emplace_back(than).mdp = {std::move(mdp), than.mdp.discount};
  return cases;
}

Case mutated(Case from, Random& random) {
  const Count choice = random.below(8);
  if (choice == 0) nudge(from.settings.agents, 16, random);
  if (choice == 1) nudge(from.settings.episodes, limits::episodes, random);
  if (choice > 1) mutate(from.mdp, random);
  return from;
}

RobustCase mutated(RobustCase from, Random& random) {
  const Count choice = random.below(8);
  if (choice == 0) nudge(from.settings.agents, 100, random);
  if (choice == 1) nudge(from.settings.samples, limits::episodes, random);
  if (choice > 1) mutate(from.mdp, random);
  return from;
}

}  // namespace fedq::claims
