#include "fedq/mdp/families.hpp"

#include <algorithm>
#include <array>
#include <boost/random/mersenne_twister.hpp>

#include "fedq/core/error.hpp"
#include "fedq/core/progress.hpp"
#include "fedq/mdp/evaluate.hpp"
#include "fedq/number/text.hpp"

namespace fedq {
namespace {

class UniformDraws {
 public:
  explicit UniformDraws(std::uint64_t seed) : engine_(seed) {}

  /// From 0 to size - 1. The bias of the remainder is below 1e-10.
  Count below(Count size) { return static_cast<Count>(engine_() % static_cast<std::uint64_t>(size)); }
  Rational unit() { return fraction(below(grid + 1), grid); }

  /// The spacings of sorted uniform points are uniform on the simplex.
  Law<Rational> law(int states) {
    throw_if_cancelled();
    std::vector<Count> cuts{0, grid};
    for (int state = 1; state < states; ++state) cuts.push_back(below(grid + 1));
    std::ranges::sort(cuts);
    Law<Rational> result;
    result.reserve(states);
    for (int state = 0; state < states; ++state) {
      if (cuts[state + 1] > cuts[state]) result.push_back({state, fraction(cuts[state + 1] - cuts[state], grid)});
    }
    return result;
  }

 private:
  static constexpr Count grid = 1'000'000'000;
  boost::random::mt19937_64 engine_;
};

EpisodicMdp from_first_state(Count horizon, Count states, Count actions) {
  return {{checked_shape(horizon, states, actions), {{0, 1}}, {}, {}}};
}

void add_pair(EpisodicMdp& mdp, const Rational& reward, const Law<Rational>& next) {
  throw_if_cancelled();
  mdp.rewards.push_back(reward);
  mdp.transitions.push_back(merged(next));
}

void require_probability(std::string_view name, const Rational& value) {
  if (value < 0 || value > 1) refuse("{} = {} is not in [0, 1]", name, to_text(value));
}

void require_gap(const Shape& shape, const Rational& gap) {
  if (gap <= 0 || gap > 1) refuse("gap = {} is not in (0, 1]", to_text(gap));
  if (shape.actions < 2) refuse("a gap needs at least two actions");
}

void require_entries(const Shape& shape, Count probabilities) {
  if (probabilities > limits::generated_probabilities) {
    refuse("H = {}, S = {} and A = {} give {} probabilities, past the limit of {}", shape.horizon, shape.states,
           shape.actions, probabilities, limits::generated_probabilities);
  }
}

}  // namespace

EpisodicMdp random_mdp(const Shape& shape, std::uint64_t seed) {
  EpisodicMdp mdp = from_first_state(shape.horizon, shape.states, shape.actions);
  require_entries(shape, Count{shape.triples()} * shape.states);
  mdp.initial = uniform_law(shape.states);
  UniformDraws draws(seed);
  for (int triple = 0; triple < shape.triples(); ++triple) {
    mdp.rewards.push_back(draws.unit());
    mdp.transitions.push_back(draws.law(shape.states));
  }
  return mdp;
}

EpisodicMdp river_swim(int horizon, int states) {
  EpisodicMdp mdp = from_first_state(horizon, states, 2);
  for (int state = 0; state < states; ++state) {
    const int left = std::max(0, state - 1);
    const int right = std::min(states - 1, state + 1);
    add_pair(mdp, fraction(state == 0 ? 1 : 0, 200), {{left, 1}});
    if (state == left || state == right) {
      add_pair(mdp, state == right ? 1 : 0, {{left, fraction(2, 5)}, {right, fraction(3, 5)}});
    } else {
      add_pair(mdp, 0, {{left, fraction(1, 20)}, {state, fraction(3, 5)}, {right, fraction(7, 20)}});
    }
  }
  return mdp;
}

EpisodicMdp slippery_grid(int horizon, int side, const Rational& slip) {
  require_probability("slip", slip);
  checked_shape(horizon, side, 1);
  EpisodicMdp mdp = from_first_state(horizon, Count{side} * side, 4);
  constexpr std::array<std::array<int, 2>, 4> directions{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
  const int goal = mdp.shape.states - 1;
  for (int state = 0; state <= goal; ++state) {
    const auto toward = [&](int direction) {
      const auto [down, right] = directions[direction % 4];
      const int row = std::clamp(state / side + down, 0, side - 1);
      return state == goal ? goal : row * side + std::clamp(state % side + right, 0, side - 1);
    };
    for (int action = 0; action < 4; ++action) {
      add_pair(mdp, state == goal ? 1 : 0,
               {{toward(action), 1 - slip}, {toward(action + 1), slip / 2}, {toward(action + 3), slip / 2}});
    }
  }
  return mdp;
}

// Choose V*_h = u_h + a constant with u in [0, w], and gaps in [gap, gap + w]. Then r = 1 - w + u_h - P u_{h+1} - gap
// solves (3), and lies in [0, 1] for w = (1 - gap) / 3.
EpisodicMdp gap_mdp(const Shape& shape, const Rational& gap, std::uint64_t seed) {
  require_gap(shape, gap);
  EpisodicMdp mdp = random_mdp(shape, seed);
  UniformDraws draws(~seed);
  const Rational width = (1 - gap) / 3;
  std::vector<Rational> offsets(shape.cells() + shape.states);
  for (int cell = shape.cells() - 1; cell >= 0; --cell) {
    throw_if_cancelled();
    offsets[cell] = width * draws.unit();
    const auto best = static_cast<int>(draws.below(shape.actions));
    for (int action = 0; action < shape.actions; ++action) {
      const int triple = shape.triple(cell, action);
      const Rational ahead = expectation(mdp.next(triple), offsets, shape.cell(cell / shape.states + 1, 0));
      mdp.rewards[triple] = 1 - width + offsets[cell] - ahead;
      if (action != best) mdp.rewards[triple] -= cell == 0 ? gap : gap + width * draws.unit();
    }
  }
  return mdp;
}

EpisodicMdp forest(int horizon, int states, const Rational& fire) {
  require_probability("fire", fire);
  EpisodicMdp mdp = from_first_state(horizon, states, 2);
  const int oldest = states - 1;
  for (int age = 0; age <= oldest; ++age) {
    add_pair(mdp, age == oldest ? 4 : 0, {{0, fire}, {std::min(age + 1, oldest), 1 - fire}});
    add_pair(mdp, age == oldest ? 2 : std::min(age, 1), {{0, 1}});
  }
  return mdp;
}

EpisodicMdp coin_toss(int horizon) {
  EpisodicMdp mdp{{checked_shape(horizon, 2, 1), {{0, 1}}, {0, 1}, {uniform_law(2), uniform_law(2)}}};
  for (int step = 1; step < horizon; ++step) mdp.transitions.insert(mdp.transitions.end(), {{{0, 1}}, {{1, 1}}});
  return mdp;
}

EpisodicMdp flat_mdp(const Shape& shape, const Rational& gap) {
  require_gap(shape, gap);
  EpisodicMdp mdp = from_first_state(shape.horizon, shape.states, shape.actions);
  mdp.initial = uniform_law(shape.states);
  for (int pair = 0; pair < shape.pairs(); ++pair)
    add_pair(mdp, pair % shape.actions == 0 ? gap : 0, {{pair / shape.actions, 1}});
  return mdp;
}

EpisodicMdp trap_mdp(const Shape& shape, const Rational& gap) {
  require_gap(shape, gap);
  if (shape.states < 2) refuse("a trap needs at least two states");
  EpisodicMdp mdp = from_first_state(shape.horizon, shape.states, shape.actions);
  require_entries(shape, Count{shape.triples()} + shape.pairs());
  Law<Rational> others = uniform_law(shape.states - 1);
  for (auto& outcome : others) ++outcome.state;
  add_pair(mdp, gap, {{0, 1}});
  for (int action = 1; action < shape.actions; ++action) add_pair(mdp, 0, others);
  for (int triple = shape.actions; triple < shape.triples(); ++triple)
    add_pair(mdp, 0, {{shape.place_of_triple(triple).state, 1}});
  return mdp;
}

EpisodicMdp coins_mdp(const Shape& shape, const Rational& gap) {
  require_gap(shape, gap);
  if (shape.horizon < 2 || shape.states < 3) refuse("coins need at least two steps and three states");
  if (2 * gap > shape.horizon - 1) refuse("gap = {} is above (H - 1) / 2", to_text(gap));
  EpisodicMdp mdp = from_first_state(shape.horizon, shape.states, shape.actions);
  const int good = shape.states - 2;
  mdp.initial = uniform_law(good);
  require_entries(shape, Count{shape.triples()} + shape.pairs());
  for (int triple = 0; triple < shape.triples(); ++triple) {
    const Place at = shape.place_of_triple(triple);
    const Rational luck = fraction(1, 2) + (at.action == 0 ? gap / (shape.horizon - 1) : 0);
    const bool tosses = at.step == 0 && at.state < good;
    add_pair(mdp, at.state == good ? 1 : 0,
             tosses ? Law<Rational>{{good, luck}, {good + 1, 1 - luck}} : Law<Rational>{{at.state, 1}});
  }
  return mdp;
}

EpisodicMdp two_state_mdp(int horizon, int actions, const Rational& bias) {
  EpisodicMdp mdp = from_first_state(horizon, 2, actions);
  const Rational rate = fraction(1, horizon);
  if (bias < 0 || bias > 1 - rate) refuse("bias = {} is not in [0, 1 - 1/H]", to_text(bias));
  for (int action = 0; action < actions; ++action) {
    const Rational up = rate + (action == 0 ? bias : 0);
    add_pair(mdp, 0, {{0, 1 - up}, {1, up}});
  }
  for (int action = 0; action < actions; ++action) add_pair(mdp, 1, {{0, rate}, {1, 1 - rate}});
  return mdp;
}

}  // namespace fedq
