#include "edits.hpp"

namespace fedq {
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
  std::vector<bool> available;
  for (int triple = 0; triple < shape.triples(); ++triple) {
    const int cell = triple / shape.actions;
    if (steps.has(cell / shape.states) || states.has(cell % shape.states) || actions.has(triple % shape.actions))
      continue;
    smaller.rewards.push_back(mdp.reward(triple));
    smaller.transitions.push_back(renumbered(mdp.next(triple)));
    // Where a state loses its first action, those that repeated it take its place.
    available.push_back(shape.has(triple) || actions.has(shape.stand_in(triple) % shape.actions));
  }
  restrict_actions(smaller, available);
  return smaller;
}

/// After a change to an entry, which may be a stand-in's or that of a terminated move.
void after_edit(Model& mdp) {
  mdp.shape.mirror(mdp.rewards);
  mdp.shape.mirror(mdp.transitions);
  mdp.legend.endings.clear();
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

}  // namespace

std::vector<Model> simpler_models(const Model& mdp) {
  std::vector<Model> models;
  const Shape shape = mdp.shape;
  for (const Lost steps : ends_of(shape.horizon)) models.push_back(without(mdp, steps, {}, {}));
  for (const Lost states : ends_of(shape.states)) models.push_back(without(mdp, {}, states, {}));
  for (const Lost actions : ends_of(shape.actions)) models.push_back(without(mdp, {}, {}, actions));
  if (shape.triples() > most_edited_triples) return models;
  for (const auto& law : simpler_laws(mdp.initial)) models.emplace_back(mdp).initial = law;
  for (int i = 0; i < std::ssize(mdp.rewards); ++i) {
    if (!shape.has(i)) continue;
    for (const auto& reward : simpler_rewards(mdp.rewards[i])) models.emplace_back(mdp).rewards[i] = reward;
  }
  for (int i = 0; i < std::ssize(mdp.transitions); ++i) {
    if (!shape.has(i)) continue;
    for (const auto& law : simpler_laws(mdp.transitions[i])) models.emplace_back(mdp).transitions[i] = law;
  }
  std::ranges::for_each(models, after_edit);
  return models;
}

void mutate(Model& mdp, const std::function<int(int)>& below) {
  const Shape shape = mdp.shape;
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
  after_edit(mdp);
}

}  // namespace fedq
