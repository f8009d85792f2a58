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

}  // namespace fedq
