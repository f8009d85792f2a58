#include "slipped.hpp"

#include <map>

namespace fedq::test {
namespace {

template <std::derived_from<Reference> Base>
struct Slipped : Base {
  using Base::H, Base::S, Base::A, Base::M, Base::N, Base::Q, Base::V;

  Slipped(std::string_view id, const EpisodicMdp& mdp, int agents, double c, double iota)
      : Base(mdp, agents, c, iota), id(id) {
    if (id == "q-starts-at-zero") std::ranges::fill(Q, 0);
    if (id == "v-starts-at-zero") std::ranges::fill(V, V.back());
    older_q = Q;
  }

  void learn(const std::vector<Reference::Agent>& agents) override {
    older_q = Q;
    std::map<std::string, Reference::Agent> by_name;
    for (const Reference::Agent& agent : agents) by_name.emplace(std::to_string(by_name.size()), agent);
    std::vector<Reference::Agent> taken = agents;
    if (id == "agents-sorted-as-text")
      std::ranges::transform(by_name, taken.begin(), [](const auto& named) { return named.second; });
    if (id == "last-agent-ignored") taken.pop_back();
    Base::learn(taken);
  }

  void update(int x, const Reference::Reports& reports) override {
    Reference::Reports seen = reports;
    for (Reference::Report& report : seen) {
      if (id == "sampled-rewards") report.r = random.uniform() < report.r ? 1 : 0;
    }
    Base::update(x, seen);
    const int steps_left = H - x / (S * A);
    if (id == "q-capped-at-steps-left") Q[x] = std::min<double>(Q[x], steps_left);
  }

  Count i0() const override { return id == "s-for-m-in-i0" ? Count{2} * S * H * (H + 1) : Base::i0(); }

  double value(int h, int s) const override {
    const auto row = [&](const auto& table) { return std::span(table).subspan(this->triple(h, s, 0), A); };
    if (id == "v-stale") return std::min<double>(H, std::ranges::max(row(older_q)));
    return id == "v-starts-at-zero" && std::ranges::max(row(N)) == 0 ? 0 : Base::value(h, s);
  }

  int greedy(int h, int s) const override {
    if (id != "near-ties-rounded") return Base::greedy(h, s);
    const auto row = std::span(Q).subspan(this->triple(h, s, 0), A);
    return static_cast<int>(std::ranges::max_element(row, {}, [](double q) { return std::round(q * 1e6); }) -
                            row.begin());
  }

  Count threshold(int x) const override {
    const auto n = static_cast<double>(N[x]);
    const auto whole = [](double limit) { return std::max<Count>(1, static_cast<Count>(limit)); };
    if (id == "threshold-by-reciprocal") return whole(1.0 / (M * H * (H + 1)) * n);
    if (id == "threshold-rounded") return whole(std::round(n / (M * H * (H + 1))));
    return id == "s-for-m-in-threshold" ? whole(n / (S * H * (H + 1))) : Base::threshold(x);
  }

  std::string id;
  std::vector<double> older_q;
  Random random{0};
};

struct SlippedBernstein : Slipped<reference::FedQBernstein<double>> {
  using Slipped::Slipped;

  void update(int x, const Reference::Reports& reports) override {
    in_round = {sum(reports, &Report::n), 0, sum(reports, &Report::v), sum(reports, &Report::n_mu)};
    Slipped::update(x, reports);
  }

  double variance(int x, Count t) const override {
    Report sums = id == "variance-of-round" ? in_round : Report{t, 0, W2[x], W1[x]};
    for (int other = x / A * A; id == "variance-of-state" && other < (x / A + 1) * A; ++other) {
      if (other != x) sums = {sums.n + N[other], 0, sums.v + W2[other], sums.n_mu + W1[other]};
    }
    const auto n = static_cast<double>(sums.n);
    const double w = sums.n_mu / n - (id == "variance-uncentred" ? 0 : std::pow(sums.v / n, 2));
    return id == "variance-rooted" ? std::sqrt(std::max(w, 0.0)) : w;
  }

  double beta_B(int x, Count t) const override {
    if (t == 0) return 0;
    const auto n = static_cast<double>(t);
    const double under_root = id == "iota-ignored" ? 1 : iota * (id == "iota-outside-root" ? iota : 1);
    const int pairs = id == "a-left-out-of-17" ? S : S * A;
    const double roots =
        std::sqrt(std::pow(H, 7) * pairs) + std::sqrt(std::pow(H, 6) * (id == "s-for-m-in-17" ? S : M) * pairs);
    return c * std::min(std::sqrt(H * under_root / n * ((t > N[x] ? W_next[x] : W[x]) + H)) + iota * roots / n,
                        std::sqrt(H * H * (id == "two-h-squared" ? 2 : H) * under_root / n));
  }

  Report in_round;
};

}  // namespace

Fault fault_called(std::string_view id) {
  using enum Fault;
  static const std::map<std::string_view, Fault> faults{
      {"eta-swapped", eta_swapped},
      {"counts-from-one", counts_from_one},
      {"rate-one-over-t", rate_one_over_t},
      {"value-after-last-step", value_after_last_step},
      {"q-capped", q_capped},
      {"bonus-without-h", bonus_without_h},
      {"bonus-h-squared", bonus_h_squared},
      {"last-bonus-for-all", last_bonus_for_all},
      {"mean-of-means", mean_of_means},
      {"case-1-pooled", case_1_pooled},
      {"case-2-by-agent", case_2_by_agent},
      {"agents-reversed", agents_reversed},
      {"case-1-from-old-q", case_1_from_old_q},
      {"case-2-late", case_2_late},
      {"q-starts-at-steps-left", q_starts_at_steps_left},
      {"beta-not-halved", beta_not_halved},
      {"variance-zero", variance_zero},
      {"variance-stale", variance_stale},
      {"variance-unbiased", variance_unbiased},
      {"second-branch-only", second_branch_only},
      {"v-uncapped", v_uncapped},
      {"v-capped-at-steps-left", v_capped_at_steps_left},
      {"v-of-played-action", v_of_played_action},
      {"threshold-rounded-up", threshold_rounded_up},
      {"threshold-in-floats", threshold_in_floats},
      {"threshold-without-m", threshold_without_m},
      {"threshold-passed", threshold_plus_one},
      {"round-every-episode", round_every_episode},
      {"policy-from-capped-q", policy_from_capped_q},
      {"policy-one-round-late", policy_one_round_late},
      {"policy-least-q", policy_least_q},
      {"shared-stream", shared_stream},
      {"kernel-transposed", kernel_transposed},
  };
  return faults.contains(id) ? faults.at(id) : none;
}

std::unique_ptr<Reference> slipped_learner(std::string_view id, bool bernstein, const EpisodicMdp& mdp, int agents,
                                           double c, double iota) {
  if (id.starts_with("bonus-") || id == "hoeffding-bonus") bernstein = false;
  if (fault_called(id) != Fault::none) return faulty_learner(fault_called(id), bernstein, mdp, agents, c, iota);
  const double horizon = mdp.shape.horizon;
  if (id == "no-bonus") c = 0;
  if (id == "c-ignored") c = 1;
  if (id == "c-inside-root") c = std::sqrt(c);
  if (bernstein) return std::make_unique<SlippedBernstein>(id, mdp, agents, c, iota);
  if (id == "iota-ignored") iota = 1;
  if (id == "iota-outside-root") iota *= iota;
  if (id == "bonus-h") c /= horizon;
  if (id == "two-h-squared") iota *= 2 / horizon;
  return std::make_unique<Slipped<Reference>>(id, mdp, agents, c, iota);
}

}  // namespace fedq::test
