#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "fedq/mdp/model.hpp"
#include "fedq/sampling/random.hpp"

/// Algorithms 1 to 4 of "Gap-Dependent Bounds for Federated Q-Learning", Appendix C, in its order and its letters.
/// Steps count from 0, and x stands for a triple (s, a, h). Nothing here is fast, and no input is checked.
// NOLINTBEGIN(readability-identifier-naming): the paper's letters
namespace fedq::reference {

// These let the same lines serve floats and Real, whose comparisons may have no answer.
using std::min, std::max, std::pow, std::sqrt, fedq::certainly;
inline Real min(const Real& a, const Real& b) { return lesser(a, b); }
inline Real max(const Real& a, const Real& b) { return greater(a, b); }
constexpr bool certainly(bool truth) { return truth; }

/// double, a Boost.Multiprecision float, or Real, which is exact until it meets an irrational root.
template <class Number>
concept Arithmetic = std::constructible_from<Number, Rational> && requires(Number y) {
  { sqrt(pow(y, 2) + y * y - y / y) } -> std::convertible_to<Number>;
  certainly(y < y);
};

template <Arithmetic Number>
struct FedQHoeffding {
  /// What an agent sends about one triple: its visits, the reward, and the sums of V_{h+1} and of its square.
  struct Report {
    Count n = 0;
    Number r{}, v{}, n_mu{};
  };
  using Reports = std::vector<Report>;  // on one triple, from the agents that visited it, in their order
  using Agent = std::vector<Report>;    // by triple
  using Episode = std::vector<int>;     // H + 1 states

  EpisodicMdp mdp;
  int M;
  Number c, iota;
  int H = mdp.shape.horizon, S = mdp.shape.states, A = mdp.shape.actions;

  // Algorithm 1, the server. Line 2; the paper leaves the first policy open, and V after the last step unsaid.
  std::vector<Count> N = std::vector<Count>(H * S * A);
  std::vector<Number> Q = std::vector(H * S * A, Number(H));
  std::vector<std::vector<Number>> V = std::vector(H, std::vector(S, Number(H)));
  std::vector<std::vector<int>> pi = std::vector(H, std::vector(S, 0));

  FedQHoeffding(EpisodicMdp mdp, int M, Number c, Number iota)
      : mdp(std::move(mdp)), M(M), c(std::move(c)), iota(std::move(iota)) {
    V.emplace_back(S, Number(0));
    for (int x = H * S * A - 1; x >= 0; --x)  // beyond the paper: an action that a state does not have is never greedy
      this->mdp.shape.has(x) ? void(pi[x / A / S][x / A % S] = x % A) : void(Q[x] = Number(-1));
  }
  virtual ~FedQHoeffding() = default;

  int triple(int h, int s, int a) const { return (h * S + s) * A + a; }

  /// Lines 3 to 19.
  void run(Count T0, Random& random) {
    while (std::reduce(N.begin(), N.end()) < T0) learn(explore(random));
  }

  /// Lines 6 to 17.
  virtual void learn(const std::vector<Agent>& agents) {
    for (int x = 0; x < H * S * A; ++x) {
      Reports reports;
      for (const Agent& agent : agents)
        if (agent[x].n > 0) reports.push_back(agent[x]);
      if (!reports.empty()) update(x, reports);
    }
    for (int h = 0; h < H; ++h) {
      for (int s = 0; s < S; ++s) {
        V[h][s] = value(h, s);
        pi[h][s] = greedy(h, s);
      }
    }
  }

  /// Lines 11 to 14.
  virtual void update(int x, const Reports& reports) {
    Q[x] = N[x] < i0() ? case_1(x, reports) : case_2(x, reports);
    N[x] += sum(reports, &Report::n);
  }

  virtual Count i0() const { return Count{2} * M * H * (H + 1); }
  virtual Number eta(Count t) const { return Number(H + 1) / Number(H + t); }
  virtual Number b(int /*x*/, Count t) const { return c * sqrt(pow(Number(H), 3) * iota / Number(t)); }

  Number eta_c(Count t1, Count t2) const {
    Number product(1);
    for (Count t = t1; t <= t2; ++t) product *= 1 - eta(t);
    return product;
  }

  /// beta^k, the bonus of visits t1 to t2.
  virtual Number beta(int x, Count t1, Count t2) const {
    Number total(0);
    for (Count t = t1; t <= t2; ++t) total += eta(t) * eta_c(t + 1, t2) * b(x, t);
    return total;
  }

  /// (11), and (18). Each agent has made one visit, and each update feeds the next.
  virtual Number case_1(int x, const Reports& reports) const {
    Number q = Q[x];
    for (Count t = N[x] + 1; const Report& report : reports) {
      q = (1 - eta(t)) * q + eta(t) * (report.r + report.v + b(x, t));
      ++t;
    }
    return q;
  }

  /// (12), and (19).
  virtual Number case_2(int x, const Reports& reports) const {
    const Count n = sum(reports, &Report::n);
    const Number v = sum(reports, &Report::v) / Number(n);
    const Number eta_k = 1 - eta_c(N[x] + 1, N[x] + n);
    return (1 - eta_k) * Q[x] + eta_k * (reports.front().r + v) + beta(x, N[x] + 1, N[x] + n);
  }

  /// (13). V is capped at H; Q is not.
  virtual Number value(int h, int s) const {
    Number best = Q[triple(h, s, 0)];
    for (int a = 1; a < A; ++a) best = max(best, Q[triple(h, s, a)]);
    return min(Number(H), best);
  }

  /// (13). The paper leaves ties open: the lowest action wins.
  virtual int greedy(int h, int s) const {
    int best = 0;
    for (int a = 1; a < A; ++a)
      if (certainly(Q[triple(h, s, best)] < Q[triple(h, s, a)])) best = a;
    return best;
  }

  /// Algorithm 2, the agents. Lines 1 to 9: they play in step, and all finish the episode in which one of them aborts.
  std::vector<Agent> explore(Random& random) {
    std::vector agents(M, Agent(H * S * A));
    while (std::ranges::none_of(agents, [&](const Agent& agent) { return aborts(agent); }))
      for (Agent& agent : agents) record(agent, collect(random));
    return agents;
  }

  /// (4).
  virtual Count threshold(int x) const { return std::max<Count>(1, N[x] / (Count{M} * H * (H + 1))); }

  /// Line 4.
  bool aborts(const Agent& agent) const {
    for (int x = 0; x < H * S * A; ++x)
      if (agent[x].n >= threshold(x)) return true;
    return false;
  }

  /// Line 5.
  virtual Episode collect(Random& random) {
    Episode s{draw(mdp.initial, random)};
    for (int h = 0; h < H; ++h) s.push_back(draw(mdp.next(triple(h, s[h], pi[h][s[h]])), random));
    return s;
  }

  /// Line 6. Algorithm 4 differs only in that it keeps n mu.
  void record(Agent& agent, const Episode& s) const {
    for (int h = 0; h < H; ++h) {
      const int x = triple(h, s[h], pi[h][s[h]]);
      agent[x].n += 1;
      agent[x].r = Number(mdp.reward(x));
      agent[x].v += V[h + 1][s[h + 1]];
      agent[x].n_mu += pow(V[h + 1][s[h + 1]], 2);
    }
  }

  static int draw(const Law<Rational>& law, Random& random) {
    auto outcome = law.begin();
    for (Rational u(random.uniform()); u > outcome->probability; ++outcome) u -= outcome->probability;
    return outcome->state;
  }

  template <std::semiregular Field>
  static Field sum(const Reports& reports, Field Report::* field) {
    return std::transform_reduce(reports.begin(), reports.end(), Field(0), std::plus(), std::mem_fn(field));
  }
};

/// Algorithm 3 is Algorithm 1 with a bonus that follows the variance. Its c is the paper's c'.
template <Arithmetic Number>
struct FedQBernstein : FedQHoeffding<Number> {
  using Base = FedQHoeffding<Number>;
  using Base::Base, Base::H, Base::S, Base::A, Base::M, Base::c, Base::iota, Base::N, Base::eta, Base::eta_c, Base::sum;

  // Line 2. W is the variance before the round, and W_next the variance after it.
  std::vector<Number> W1 = std::vector(H * S * A, Number(0)), W2 = W1, W = W1, W_next = W1;

  /// Lines 8 to 15, with (15).
  void update(int x, const typename Base::Reports& reports) override {
    W1[x] += sum(reports, &Base::Report::n_mu);
    W2[x] += sum(reports, &Base::Report::v);
    W[x] = std::exchange(W_next[x], variance(x, N[x] + sum(reports, &Base::Report::n)));
    Base::update(x, reports);
  }

  /// (16).
  virtual Number variance(int x, Count t) const { return W1[x] / Number(t) - pow(W2[x] / Number(t), 2); }

  /// (17), with the variance at the end of the round that holds visit t.
  virtual Number beta_B(int x, Count t) const {
    if (t == 0) return Number(0);
    const Number w = t > N[x] ? W_next[x] : W[x];
    const Number roots = sqrt(pow(Number(H), 7) * S * A) + sqrt(pow(Number(H), 6) * M * S * A);
    return c * min(sqrt(H * iota / Number(t) * (w + H)) + iota * roots / Number(t),
                   sqrt(pow(Number(H), 3) * iota / Number(t)));
  }

  /// The b_t of (18).
  Number b(int x, Count t) const override { return (beta_B(x, t) - (1 - eta(t)) * beta_B(x, t - 1)) / (2 * eta(t)); }

  /// The beta-tilde / 2 of (19).
  Number beta(int x, Count t1, Count t2) const override {
    return (beta_B(x, t2) - eta_c(t1, t2) * beta_B(x, t1 - 1)) / 2;
  }
};

}  // namespace fedq::reference
// NOLINTEND(readability-identifier-naming)
