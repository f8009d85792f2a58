#include "neighbours.hpp"

namespace fedq::claims {
namespace {

using Model = Tables<Rational>;

/// A model is changed entry by entry only up to this size.
constexpr int most_edited_triples = 64;

/// The steps, states or actions from `first` to `end` - 1.
struct Lost {
  int first = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - first; }
  [[nodiscard]] bool has(int index) const { return first <= index && index < end; }
};

/// Moves to a lost state go to the first one left.
Model without(const Model& mdp, Lost steps, Lost states, Lost actions) {
  const auto renumbered = [&](Law<Rational> law) {
    for (auto& outcome : law) {
      if (outcome.state >= states.first) outcome.state = states.has(outcome.state) ? 0 : outcome.state - states.size();
    }
    return merged(std::move(law));
  };
  const Shape shape = mdp.shape;
  Model smaller{{shape.horizon - steps.size(), shape.states - states.size(), shape.actions - actions.size()},
                renumbered(mdp.initial)};
  for (int triple = 0; triple < shape.triples(); ++triple) {
    const int cell = triple / shape.actions;
    if (steps.has(cell / shape.states) || states.has(cell % shape.states) || actions.has(triple % shape.actions))
      continue;
    smaller.rewards.push_back(mdp.reward(triple));
    smaller.transitions.push_back(renumbered(mdp.next(triple)));
  }
  return smaller;
}

/// Either half of a long axis, its last and its first, and each other entry of a short one.
std::vector<Lost> ends_of(int size) {
  std::vector<Lost> ends;
  if (size > 4) ends = {{size / 2, size}, {0, size / 2}};
  if (size > 1) ends.insert(ends.end(), {{size - 1, size}, {0, 1}});
  for (int index = 1; size <= 4 && index + 1 < size; ++index) ends.push_back({index, index + 1});
  return ends;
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
  for (const Lost steps : ends_of(shape.horizon)) models.push_back(without(mdp, steps, {}, {}));
  for (const Lost states : ends_of(shape.states)) models.push_back(without(mdp, {}, states, {}));
  for (const Lost actions : ends_of(shape.actions)) models.push_back(without(mdp, {}, {}, actions));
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
  mdp = without(mdp, {}, {}, {});  // one entry per triple
  const int choice = below(16);
  if (choice < 7) {
    mdp.rewards[below(shape.triples())] = share();
  } else if (choice < 12) {
    mdp.transitions[below(shape.triples())] = law();
  } else if (choice == 12) {
    mdp.initial = law();
  } else if (const int size = std::array{shape.horizon, shape.states, shape.actions}.at(choice - 13); size > 1) {
    const int index = below(size);
    std::array<Lost, 3> lost;
    lost.at(choice - 13) = {index, index + 1};
    mdp = without(mdp, lost[0], lost[1], lost[2]);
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
  if (than.is_hand_made()) return cases;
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
  if (from.is_hand_made()) return from;
  const Count choice = random.below(8);
  if (choice == 0) nudge(from.settings.agents, 100, random);
  if (choice == 1) nudge(from.settings.samples, limits::episodes, random);
  if (choice > 1) mutate(from.mdp, random);
  return from;
}

}  // namespace fedq::claims
