#include "fedq/trace/environment.hpp"

namespace fedq::trace {
namespace {

/// Of a table by pair or by triple.
template <std::copyable Entry>
std::vector<Entry> without_last_state(const std::vector<Entry>& table, const Shape& shape) {
  std::vector<Entry> kept;
  for (int i = 0; i < std::ssize(table); ++i) {
    if (i % shape.pairs() < shape.pairs() - shape.actions) kept.push_back(table[i]);
  }
  return kept;
}

}  // namespace

Shape own_shape(const Tables<Rational>& mdp) {
  Shape own = mdp.shape;
  if (!mdp.legend.has_end_state()) return own;
  --own.states;
  if (own.stand_ins)
    own.stand_ins = std::make_shared<const std::vector<int>>(without_last_state(*own.stand_ins, mdp.shape));
  return own;
}

EpisodicMdp own_model(const EpisodicMdp& mdp) {
  if (!mdp.legend.has_end_state()) return mdp;
  const Shape shape = own_shape(mdp);
  EpisodicMdp own{{shape, uniform_law(shape.states), without_last_state(mdp.rewards, mdp.shape),
                   without_last_state(mdp.transitions, mdp.shape)}};
  for (int pair = 0; pair < shape.pairs(); ++pair) {
    Law<Rational>& law = own.transitions[pair];
    if (law.back().state < shape.states) continue;
    law.pop_back();
    for (const auto& [state, probability] : mdp.legend.endings[shape.stand_in(pair)])
      law.push_back({state < 0 ? pair / shape.actions : state, probability});
    law = merged(std::move(law));
  }
  return own;
}

bool is_other_reward(double seen, double model) {
  return std::abs(seen - model) > 1e-15 * std::max(1.0, std::abs(model));
}

bool has_other_rewards(const Round& round, const EpisodicMdp& own) {
  for (std::size_t agent = 0; agent < round.observed.size(); ++agent) {
    auto seen = round.observed[agent].rewards.begin();
    for (const Move& move : round.counts[agent]) {
      const Rational& reward = own.reward(own.shape.triple(move.from, round.policy[move.from]));
      if (is_other_reward(to_double(*seen++), to_double(reward))) return true;
    }
  }
  return false;
}

}  // namespace fedq::trace
