#pragma once

#include <memory>

#include "fedq/reference/fedq.hpp"

/// The mistakes that an implementation of FedQ might make, each as a small change to the reference.
namespace fedq::test {

enum class Fault : std::uint8_t {
  none,
  // update
  eta_swapped,
  counts_from_one,
  rate_one_over_t,
  value_after_last_step,
  q_capped,
  bonus_without_h,
  bonus_h_squared,
  last_bonus_for_all,
  mean_of_means,
  case_1_pooled,
  case_2_by_agent,
  agents_reversed,
  case_1_from_old_q,
  case_2_late,
  q_starts_at_steps_left,
  // Bernstein
  beta_not_halved,
  variance_zero,
  variance_stale,
  variance_unbiased,
  second_branch_only,
  // value
  v_uncapped,
  v_capped_at_steps_left,
  v_of_played_action,
  // trigger
  threshold_rounded_up,
  threshold_in_floats,
  threshold_without_m,
  threshold_plus_one,
  round_every_episode,
  // policy
  policy_from_capped_q,
  policy_one_round_late,
  policy_least_q,
  // sampling
  shared_stream,
  kernel_transposed,
  impossible_move,
};

using Episode = std::vector<int>;                    // H + 1 states
using Episodes = std::vector<std::vector<Episode>>;  // by agent

using Reference = reference::FedQHoeffding<double>;

/// The reference with one mistake. One that concerns the other bonus, or the sampling, leaves it as it is.
std::unique_ptr<Reference> faulty_learner(Fault fault, bool bernstein, const EpisodicMdp& mdp, int agents, double c,
                                          double iota);

/// Has the reference learn from a round that was played elsewhere.
template <reference::Arithmetic Number>
void replay(reference::FedQHoeffding<Number>& learner, const Policy& policy, const Episodes& episodes) {
  for (int cell = 0; cell < std::ssize(policy); ++cell) learner.pi[cell / learner.S][cell % learner.S] = policy[cell];
  std::vector<typename reference::FedQHoeffding<Number>::Agent> agents;
  for (const auto& own : episodes) {
    agents.emplace_back(learner.Q.size());
    for (const Episode& states : own) {
      // (11) takes one visit from each report, so an agent that a faulty trigger lets come back sends another.
      for (int h = 0; h < learner.H; ++h) {
        const int x = learner.triple(h, states[h], learner.pi[h][states[h]]);
        if (learner.N[x] < learner.i0() && agents.back()[x].n > 0) agents.emplace_back(learner.Q.size());
      }
      learner.record(agents.back(), states);
    }
  }
  learner.learn(agents);
}

}  // namespace fedq::test
