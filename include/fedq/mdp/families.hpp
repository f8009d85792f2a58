#pragma once

#include <cstdint>

#include "fedq/mdp/model.hpp"

namespace fedq {

/// The paper's Appendix B: rewards uniform on [0, 1] and rows uniform on the simplex, both in multiples of 1e-9.
EpisodicMdp random_mdp(const Shape& shape, std::uint64_t seed);

/// A chain with a small sure reward at its left end and a large one upstream. Action 0 drifts left, 1 swims right.
EpisodicMdp river_swim(int horizon, int states);

/// A square grid from one corner to the opposite one, which absorbs and pays 1 a step. The actions are left, down,
/// right and up; with probability `slip` the move goes to one side or the other.
EpisodicMdp slippery_grid(int horizon, int side, const Rational& slip);

/// Random moves, one optimal action in each cell, and a minimum gap of exactly `gap`.
EpisodicMdp gap_mdp(const Shape& shape, const Rational& gap, std::uint64_t seed);

/// The forest-management example of the MDP toolboxes. Action 0 waits, 1 cuts.
EpisodicMdp forest(int horizon, int states, const Rational& fire);

/// One action, a fair coin at the first step, and then a reward of 1 or of 0 at every step: the noisiest first move.
EpisodicMdp coin_toss(int horizon);

// Models on which regret is large. Action 0 is the best one wherever actions differ.

/// Every state absorbs, and the start is uniform. Action 0 pays `gap`, and the others nothing.
EpisodicMdp flat_mdp(const Shape& shape, const Rational& gap);

/// At the first step action 0 pays `gap` and stays in state 0. The others lead evenly to the other states. Nothing pays
/// after that, but the bonuses of all later steps make those states look good.
EpisodicMdp trap_mdp(const Shape& shape, const Rational& gap);

/// A bandit in each of S - 2 start states. An arm leads to a state that pays 1 a step or to one that pays nothing, by a
/// fair coin, or for action 0 by one that is better by gap / (H - 1).
EpisodicMdp coins_mdp(const Shape& shape, const Rational& gap);

/// State 1 pays 1 and state 0 nothing. Each is left with probability 1/H, and state 0 with `bias` more under action 0.
EpisodicMdp two_state_mdp(int horizon, int actions, const Rational& bias);

}  // namespace fedq
