#include <fedq/catalogue.hpp>
#include <fedq/episodic/own.hpp>
#include <fedq/mdp/file.hpp>
#include <iostream>

using namespace fedq;

/// Q is the plain mean of its targets plus a bonus, and a round ends when a triple's visits may have doubled.
class Doubling final : public Learner<double> {
 public:
  Doubling(const EpisodicMdp& mdp, const Parameters& parameters)
      : mdp_(convert<double>(mdp, from_rational<double>)),
        shape_(mdp.shape),
        agents_(parameters.agents),
        bonus_(to_double(parameters.c) * shape_.horizon * std::sqrt(to_double(parameters.iota))),
        q_(shape_.triples(), shape_.horizon),
        v_(shape_.cells(), shape_.horizon),
        sums_(shape_.triples()),
        visits_(shape_.triples()),
        policy_(shape_.cells()),
        limits_(shape_.cells()) {}

  Broadcast broadcast() override {
    for (int cell = 0; cell < shape_.cells(); ++cell) {
      policy_[cell] = best_action(cell);
      limits_[cell] = std::max<Count>(1, visits_[shape_.triple(cell, policy_[cell])] / agents_);
    }
    return {policy_, limits_};
  }

  void learn(const Counts& counts) override {
    for (const Moves& moves : counts) {
      for (const auto& [from, to, count] : moves) {
        const int x = shape_.triple(from, policy_[from]);
        sums_[x] += static_cast<double>(count) * (mdp_.reward(x) + (to < shape_.cells() ? v_[to] : 0));
        const auto t = static_cast<double>(visits_[x] += count);
        q_[x] = sums_[x] / t + bonus_ / std::sqrt(t);
      }
    }
    for (int cell = 0; cell < shape_.cells(); ++cell)
      v_[cell] = std::min<double>(shape_.horizon, q_[shape_.triple(cell, best_action(cell))]);
  }

  [[nodiscard]] const double& q(int triple) const override { return q_[triple]; }
  [[nodiscard]] const double& v(int cell) const override { return v_[cell]; }
  [[nodiscard]] Count numbers_sent() const override { return Count{5} * agents_ * shape_.cells(); }

 private:
  [[nodiscard]] int best_action(int cell) const {
    const auto row = std::span(q_).subspan(shape_.triple(cell, 0), shape_.actions);
    return static_cast<int>(std::ranges::max_element(row) - row.begin());
  }

  Tables<double> mdp_;
  Shape shape_;
  int agents_;
  double bonus_;
  std::vector<double> q_, v_, sums_;
  std::vector<Count> visits_;
  Policy policy_;
  std::vector<Count> limits_;
};

int main() {
  const Algorithm mine = own_algorithm<Doubling>("doubling");
  const claims::Report report =
      claims::check({.claims = select(catalogue(), {"lemma-f.1-lower"}),
                     .cases = claims::cases_on(load_mdp("riverswim:S=3,H=3").mdp, {.algorithm = mine})});
  std::cout << to_table(report, claims::Standard::unbroken);
  return report.results[0].verdict == claims::Verdict::holds ? 0 : 1;
}
