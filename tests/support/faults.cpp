#include "faults.hpp"

namespace fedq::test {
namespace {

using enum Fault;
using Hoeffding = Reference;
using Bernstein = reference::FedQBernstein<double>;
using Report = Reference::Report;
using Reports = Reference::Reports;

template <class T>
concept Paper = std::derived_from<T, Reference>;

double real(Count count) { return static_cast<double>(count); }

/// Each visit on its own, with the mean next value of its agent.
Reports at_agents_means(const Reports& reports) {
  Reports visits;
  for (const Report& report : reports) visits.insert(visits.end(), report.n, {1, report.r, report.v / real(report.n)});
  return visits;
}

/// The learner `Base` with a fault. Each fault that concerns `Base` is a specialisation.
template <Fault fault, Paper Base>
struct With : Base {
  using Base::Base;
};

// The update.

template <Paper Base>
struct With<eta_swapped, Base> : Base {
  using Base::Base;
  double eta(Count t) const override { return 1 - Base::eta(t); }
};

template <Paper Base>
struct With<counts_from_one, Base> : Base {
  using Base::Base;
  double eta(Count t) const override { return Base::eta(t + 1); }
  double b(int x, Count t) const override { return Base::b(x, std::same_as<Base, Hoeffding> ? t + 1 : t); }
};

template <Paper Base>
struct With<rate_one_over_t, Base> : Base {
  using Base::Base;
  double eta(Count t) const override { return 1 / real(t); }
};

template <Paper Base>
struct With<value_after_last_step, Base> : Base {
  With(const EpisodicMdp& mdp, int agents, double c, double iota) : Base(mdp, agents, c, iota) {
    this->V.back() = this->V.front();
  }
};

template <Paper Base>
struct With<q_capped, Base> : Base {
  using Base::Base;
  void update(int x, const Reports& reports) override {
    Base::update(x, reports);
    this->Q[x] = std::min<double>(this->Q[x], this->H);
  }
};

template <>
struct With<bonus_without_h, Hoeffding> : Hoeffding {
  using Hoeffding::Hoeffding;
  double b(int /*x*/, Count t) const override { return c * std::sqrt(iota / real(t)); }
};

template <>
struct With<bonus_h_squared, Hoeffding> : Hoeffding {
  using Hoeffding::Hoeffding;
  double b(int /*x*/, Count t) const override { return c * H * std::sqrt(iota / real(t)); }
};

template <>
struct With<last_bonus_for_all, Hoeffding> : Hoeffding {
  using Hoeffding::Hoeffding;
  void update(int x, const Reports& reports) override {
    last = N[x] + sum(reports, &Report::n);
    Hoeffding::update(x, reports);
  }
  double b(int x, Count /*t*/) const override { return Hoeffding::b(x, last); }
  Count last = 0;
};

template <Paper Base>
struct With<mean_of_means, Base> : Base {
  using Base::Base;
  double case_2(int x, const Reports& reports) const override {
    Report all{Base::sum(reports, &Report::n), reports.front().r};
    for (const Report& report : reports) all.v += report.v / real(report.n) * real(all.n) / real(std::ssize(reports));
    return Base::case_2(x, {all});
  }
};

template <Paper Base>
struct With<case_1_pooled, Base> : Base {
  using Base::Base;
  Count i0() const override { return 0; }
};

template <Paper Base>
struct With<case_2_by_agent, Base> : Base {
  using Base::Base;
  double case_2(int x, const Reports& reports) const override { return Base::case_1(x, at_agents_means(reports)); }
};

template <Paper Base>
struct With<agents_reversed, Base> : Base {
  using Base::Base;
  double case_1(int x, const Reports& reports) const override {
    return Base::case_1(x, Reports(reports.rbegin(), reports.rend()));
  }
};

template <Paper Base>
struct With<case_1_from_old_q, Base> : Base {
  using Base::Base;
  double case_1(int x, const Reports& reports) const override {
    const Count t = this->N[x] + std::ssize(reports);
    return std::lerp(this->Q[x], reports.back().r + reports.back().v + this->b(x, t), this->eta(t));
  }
};

template <Paper Base>
struct With<case_2_late, Base> : Base {
  using Base::Base;
  Count i0() const override { return Base::i0() + 1; }
};

template <Paper Base>
struct With<q_starts_at_steps_left, Base> : Base {
  With(const EpisodicMdp& mdp, int agents, double c, double iota) : Base(mdp, agents, c, iota) {
    for (int x = 0; x < mdp.shape.triples(); ++x) {
      const int step = x / mdp.shape.pairs();
      this->Q[x] -= step;
    }
  }
};

// Bernstein's bonus.

template <>
struct With<beta_not_halved, Bernstein> : Bernstein {
  using Bernstein::Bernstein;
  double beta_B(int x, Count t) const override { return 2 * Bernstein::beta_B(x, t); }
};

template <>
struct With<variance_zero, Bernstein> : Bernstein {
  using Bernstein::Bernstein;
  double variance(int /*x*/, Count /*t*/) const override { return 0; }
};

template <>
struct With<variance_stale, Bernstein> : Bernstein {
  using Bernstein::Bernstein;
  void update(int x, const Reports& reports) override {
    stale = N[x] == 0 ? 0 : Bernstein::variance(x, N[x]);
    Bernstein::update(x, reports);
  }
  double variance(int /*x*/, Count /*t*/) const override { return stale; }
  double stale = 0;
};

template <>
struct With<variance_unbiased, Bernstein> : Bernstein {
  using Bernstein::Bernstein;
  double variance(int x, Count t) const override {
    return t == 1 ? 0 : Bernstein::variance(x, t) * real(t) / real(t - 1);
  }
};

template <>
struct With<second_branch_only, Bernstein> : Bernstein {
  using Bernstein::Bernstein;
  double beta_B(int /*x*/, Count t) const override { return t == 0 ? 0 : c * std::sqrt(H * H * H * iota / real(t)); }
};

// The value.

template <Paper Base>
struct With<v_uncapped, Base> : Base {
  using Base::Base;
  double value(int h, int s) const override { return this->Q[this->triple(h, s, this->greedy(h, s))]; }
};

template <Paper Base>
struct With<v_capped_at_steps_left, Base> : Base {
  using Base::Base;
  double value(int h, int s) const override { return std::min<double>(this->H - h, Base::value(h, s)); }
};

template <Paper Base>
struct With<v_of_played_action, Base> : Base {
  using Base::Base;
  double value(int h, int s) const override {
    return std::min<double>(this->H, this->Q[this->triple(h, s, this->pi[h][s])]);
  }
};

// The trigger.

template <Paper Base>
struct With<threshold_rounded_up, Base> : Base {
  using Base::Base, Base::H, Base::M, Base::N;
  Count threshold(int x) const override { return 1 + std::max<Count>(0, N[x] - 1) / (M * H * (H + 1)); }
};

template <Paper Base>
struct With<threshold_in_floats, Base> : Base {
  using Base::Base, Base::H, Base::M, Base::N;
  Count threshold(int x) const override {
    return std::max<Count>(1, static_cast<Count>(1.0 / (H * (H + 1)) / M * real(N[x])));
  }
};

template <Paper Base>
struct With<threshold_without_m, Base> : Base {
  using Base::Base, Base::H, Base::N;
  Count threshold(int x) const override { return std::max<Count>(1, N[x] / (H * (H + 1))); }
};

template <Paper Base>
struct With<threshold_plus_one, Base> : Base {
  using Base::Base;
  Count threshold(int x) const override { return Base::threshold(x) + 1; }
};

template <Paper Base>
struct With<round_every_episode, Base> : Base {
  using Base::Base;
  Count threshold(int /*x*/) const override { return 1; }
};

// The policy.

int best_action(const Reference& learner, int h, int s, std::invocable<int> auto score) {
  int best = 0;
  for (int a = 1; a < learner.A; ++a)
    best = score(learner.triple(h, s, a)) > score(learner.triple(h, s, best)) ? a : best;
  return best;
}

template <Paper Base>
struct With<policy_from_capped_q, Base> : Base {
  using Base::Base;
  int greedy(int h, int s) const override {  // the least visited on a tie
    return best_action(*this, h, s,
                       [&](int x) { return std::min<double>(this->Q[x], this->H) - real(this->N[x]) / 1e12; });
  }
};

template <Paper Base>
struct With<policy_one_round_late, Base> : Base {
  using Base::Base;
  void learn(const std::vector<Reference::Agent>& agents) override {
    older = this->Q;
    Base::learn(agents);
  }
  int greedy(int h, int s) const override {
    return best_action(*this, h, s, [&](int x) { return older[x]; });
  }
  std::vector<double> older;
};

template <Paper Base>
struct With<policy_least_q, Base> : Base {
  using Base::Base;
  int greedy(int h, int s) const override {
    return best_action(*this, h, s, [&](int x) { return -this->Q[x]; });
  }
};

/// Finds the specialisation for a fault that is known only at run time. The faults of sampling come last, and have
/// none.
template <Paper Base, Fault candidate = none>
std::unique_ptr<Reference> make(Fault fault, const EpisodicMdp& mdp, int agents, double c, double iota) {
  if constexpr (candidate < shared_stream) {
    if (fault != candidate) return make<Base, Fault{static_cast<int>(candidate) + 1}>(fault, mdp, agents, c, iota);
  }
  return std::make_unique<With<candidate, Base>>(mdp, agents, c, iota);
}

}  // namespace

std::unique_ptr<Reference> faulty_learner(Fault fault, bool bernstein, const EpisodicMdp& mdp, int agents, double c,
                                          double iota) {
  return (bernstein ? make<Bernstein> : make<Hoeffding>)(fault, mdp, agents, c, iota);
}

}  // namespace fedq::test
