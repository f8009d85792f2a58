#pragma once

#include <cmath>
#include <numeric>
#include <vector>

#include "fedq/mdp/model.hpp"

/// Algorithms 1 to 4, written out visit by visit as the paper prints them. It shares only the model with the library.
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

template <class T>
struct Literal {
  using enum Fault;

  Literal(const EpisodicMdp& mdp, bool bernstein, bool federated, int agents, const T& c, const T& iota,
          Fault fault = none)
      : mdp(mdp),
        H(mdp.shape.horizon),
        S(mdp.shape.states),
        A(mdp.shape.actions),
        M(agents),
        bernstein(bernstein),
        federated(federated),
        c(c),
        iota(iota),
        fault(fault),
        Q(H * S * A, T(H)),
        V((H + 1) * S, T(H)),
        N(Q.size()),
        W1(Q.size()),
        W2(Q.size()),
        beta(Q.size()) {
    if (fault != value_after_last_step) std::fill(V.begin() + H * S, V.end(), T(0));
    for (int x = 0; fault == q_starts_at_steps_left && x < H * S * A; ++x) Q[x] = steps_left(x / A);
    older_Q = Q;
  }

  [[nodiscard]] T steps_left(int cell) const {
    const int left = H - cell / S;
    return T(left);
  }

  /// What the policy maximises.
  [[nodiscard]] T score(int x) const {
    if (fault == policy_from_capped_q) return std::min(Q[x], T(H)) - T(N[x]) / 1e12;  // the least visited on a tie
    if (fault == policy_least_q) return -Q[x];
    return fault == policy_one_round_late ? older_Q[x] : Q[x];
  }

  /// (4).
  [[nodiscard]] Count threshold(int x) const {
    const Count unit = Count{M} * H * (H + 1);
    if (!federated || fault == round_every_episode) return 1;
    if (fault == threshold_rounded_up) return std::max<Count>(1, (N[x] + unit - 1) / unit);
    if (fault == threshold_in_floats)
      return std::max<Count>(1, static_cast<Count>(1.0 / (H * (H + 1)) / M * static_cast<double>(N[x])));
    if (fault == threshold_without_m) return std::max<Count>(1, N[x] * M / unit);
    return std::max<Count>(1, N[x] / unit) + (fault == threshold_plus_one ? 1 : 0);
  }

  [[nodiscard]] T eta(Count t) const {
    const T rate = T(H + 1) / T(H + t + (fault == counts_from_one ? 1 : 0));
    if (fault == rate_one_over_t) return 1 / T(t);
    return fault == eta_swapped ? 1 - rate : rate;
  }

  [[nodiscard]] T hoeffding(Count t) const {
    using std::sqrt;
    const int power = fault == bonus_without_h ? 1 : H * H * (fault == bonus_h_squared ? 1 : H);
    return c * sqrt(power * iota / T(t + (fault == counts_from_one ? 1 : 0)));
  }

  /// (16).
  [[nodiscard]] T variance(int x, Count n) const {
    if (n == 0 || fault == variance_zero) return 0;
    const T w = W1[x] / T(n) - (W2[x] / T(n)) * (W2[x] / T(n));
    return fault == variance_unbiased && n > 1 ? w * T(n) / T(n - 1) : w;
  }

  /// (17).
  T bernstein_beta(Count visits, const T& w) {
    using std::sqrt;
    const T t = T(visits);
    const T h3 = H * H * H;
    const T first = sqrt(H * iota / t * (w + H)) + iota * (sqrt(h3 * h3 * H * S * A) + sqrt(M * S * A * h3 * h3)) / t;
    const T second = sqrt(h3 * iota / t);
    reached_variance_branch |= first < second;
    return c * (fault == second_branch_only ? second : std::min(first, second));
  }

  /// Lines 6 to 17 of the server.
  void update(const Policy& policy, const Episodes& episodes) {
    older_Q = Q;
    for (int cell = 0; cell < H * S; ++cell) {
      std::vector<std::vector<T>> next_values;  // of each agent that came here
      for (const auto& own : episodes) {
        std::vector<T> seen;
        for (const Episode& states : own) {
          if (states[cell / S] == cell % S) seen.push_back(V[(cell / S + 1) * S + states[cell / S + 1]]);
        }
        if (!seen.empty()) next_values.push_back(seen);
      }
      if (fault == agents_reversed) std::ranges::reverse(next_values);
      if (!next_values.empty()) update_triple(cell * A + policy[cell], next_values);
    }
    for (int cell = 0; cell < H * S; ++cell) {  // (13)
      const T best =
          fault == v_of_played_action ? Q[cell * A + policy[cell]] : *std::max_element(&Q[cell * A], &Q[cell * A] + A);
      V[cell] = fault == v_uncapped ? best : std::min(best, fault == v_capped_at_steps_left ? steps_left(cell) : T(H));
    }
  }

  void update_triple(int x, const std::vector<std::vector<T>>& next_values) {
    const T old_variance = variance(x, N[x]);
    Count n = 0;
    T sum = 0;
    T sum_of_means = 0;
    std::vector<T> singly;
    std::vector<T> by_agent;
    for (const auto& own : next_values) {
      const T own_sum = std::accumulate(own.begin(), own.end(), T(0));
      for (const T& v : own) {
        W1[x] += v * v;
        singly.push_back(v);
        by_agent.push_back(own_sum / T(own.size()));
      }
      n += std::ssize(own);
      sum += own_sum;
      sum_of_means += by_agent.back();
    }
    W2[x] += sum;
    const T mean = fault == mean_of_means ? sum_of_means / T(next_values.size()) : sum / T(n);
    const T w = fault == variance_stale ? old_variance : variance(x, N[x] + n);
    const T r = T(numerator(mdp.reward(x)).template convert_to<Count>()) /
                T(denominator(mdp.reward(x)).template convert_to<Count>());
    const T halves = fault == beta_not_halved ? 1 : 2;
    const auto b = [&](Count t) {
      if (!bernstein) return hoeffding(fault == last_bonus_for_all ? N[x] + n : t);
      const T earlier = std::exchange(beta[x], bernstein_beta(t, w));
      return T((beta[x] - (1 - eta(t)) * earlier) / (halves * eta(t)));
    };

    const bool case_1 = N[x] < 2 * M * H * (H + 1) + (fault == case_2_late ? 1 : 0);
    if (case_1 ? fault != case_1_pooled : fault == case_2_by_agent) {  // (11) and (18)
      for (Count i = 0, t = N[x] + 1; i < n; ++i, ++t) {
        Q[x] = (1 - eta(t)) * (fault == case_1_from_old_q ? older_Q[x] : Q[x]) +
               eta(t) * (r + (case_1 ? singly : by_agent)[i] + b(t));
      }
    } else {  // (12) and (19)
      reached_case_2 = true;
      T kept = 1;
      T added = 0;
      for (Count t = N[x] + n; t > N[x]; --t) {
        if (!bernstein) added += eta(t) * kept * b(t);
        kept *= 1 - eta(t);
      }
      if (bernstein) {
        const T earlier = std::exchange(beta[x], bernstein_beta(N[x] + n, w));
        added = (beta[x] - kept * earlier) / halves;
      }
      Q[x] = kept * Q[x] + (1 - kept) * (r + mean) + added;
    }
    if (fault == q_capped) Q[x] = std::min(Q[x], T(H));
    N[x] += n;
  }

  const EpisodicMdp& mdp;
  int H, S, A, M;
  bool bernstein, federated;
  T c, iota;
  Fault fault;
  std::vector<T> Q, V, older_Q;
  std::vector<Count> N;
  std::vector<T> W1, W2, beta;
  bool reached_case_2 = false;
  bool reached_variance_branch = false;
};

}  // namespace fedq::test
