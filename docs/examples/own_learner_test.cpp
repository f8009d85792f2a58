#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <fedq/episodic/own.hpp>
#include <fedq/sampling/kernel.hpp>
#include <fedq/testing/generators.hpp>
#include <fedq/testing/matchers.hpp>

namespace {

using namespace fedq;

/// The learner under test: UCB-Hoeffding with c = iota = 1. It returns each episode as a round.
class MyLearner {
 public:
  explicit MyLearner(const EpisodicMdp& mdp)
      : shape_(mdp.shape), kernel_(mdp), q_(shape_.triples(), shape_.horizon), visits_(q_.size()) {}

  trace::Round play(Random& random) {
    trace::Round round{.counts = Counts(1), .in_order = true};
    for (int cell = 0; cell < shape_.cells(); ++cell) round.policy.push_back(best_action(cell));
    const double horizon = shape_.horizon;
    for (int step = 0, cell = kernel_.draw(kernel_.start(), random); step < shape_.horizon; ++step) {
      const int triple = shape_.triple(cell, round.policy[cell]);
      const bool is_last = step + 1 == shape_.horizon;
      const int next = shape_.cell(step + 1, is_last ? 0 : kernel_.draw(kernel_.row(triple), random));
      const double next_value = is_last ? 0 : std::min(horizon, q_[shape_.triple(next, best_action(next))]);
      const double t = ++visits_[triple];
      const double target = kernel_.model().reward(triple) + next_value + std::sqrt(std::pow(horizon, 3) / t);
      q_[triple] += (horizon + 1) / (horizon + t) * (target - q_[triple]);
      round.counts[0].push_back({std::exchange(cell, next), next, 1});
    }
    for (const double q : q_) round.q.push_back(Real::around(q, 0));
    return round;
  }

 private:
  [[nodiscard]] int best_action(int cell) const {
    const auto row = std::span(q_).subspan(shape_.triple(cell, 0), shape_.actions);
    return static_cast<int>(std::ranges::max_element(row) - row.begin());
  }

  Shape shape_;
  Kernel kernel_;
  std::vector<double> q_;
  std::vector<double> visits_;
};

oracle::Verification verify_my_learner(const EpisodicMdp& mdp, std::uint64_t seed, const Rational& c) {
  oracle::EpisodicVerifier verifier({.algorithm = "ucb-hoeffding", .agents = 1, .c = c, .iota = 1, .mdp = mdp});
  MyLearner learner(mdp);
  Random random(seed);
  for (int episode = 0; episode < 50; ++episode) verifier.add(learner.play(random));
  return verifier.result();
}

RC_GTEST_PROP(MyLearner, FollowsThePaper, (std::uint64_t seed)) {
  const oracle::Verification result = verify_my_learner(*fedq::testing::episodic_mdps(), seed, 1);
  RC_LOG() << describe(result);
  RC_ASSERT(::testing::Matches(fedq::testing::Conforms())(result));
}

/// The same algorithm as a server, which is handed each episode.
class MyServer final : public Learner<double> {
 public:
  MyServer(const EpisodicMdp& mdp, const Parameters& parameters)
      : model_(convert<double>(mdp, from_rational<double>)),
        horizon_(mdp.shape.horizon),
        scale_(to_double(parameters.c) * std::sqrt(std::pow(horizon_, 3) * to_double(parameters.iota))),
        q_(mdp.shape.triples(), horizon_),
        visits_(q_.size()),
        v_(mdp.shape.cells(), horizon_),
        policy_(v_.size()),
        limits_(v_.size(), 1) {
    v_.push_back(0);  // after the last step
  }

  Broadcast broadcast() override { return {policy_, limits_}; }

  void learn(const Counts& counts) override {
    for (const auto& [cell, next, count] : counts.front()) {
      const int triple = model_.shape.triple(cell, policy_[cell]);
      const double t = ++visits_[triple];
      q_[triple] +=
          (horizon_ + 1) / (horizon_ + t) * (model_.reward(triple) + v_[next] + scale_ / std::sqrt(t) - q_[triple]);
      const auto row = std::span(q_).subspan(model_.shape.triple(cell, 0), model_.shape.actions);
      policy_[cell] = static_cast<int>(std::ranges::max_element(row) - row.begin());
      v_[cell] = std::min(horizon_, row[policy_[cell]]);
    }
  }

  [[nodiscard]] const double& q(int triple) const override { return q_[triple]; }
  [[nodiscard]] const double& v(int cell) const override { return v_[cell]; }
  [[nodiscard]] Count numbers_sent() const override { return 0; }

 private:
  Tables<double> model_;
  double horizon_;
  double scale_;
  std::vector<double> q_;
  std::vector<double> visits_;
  std::vector<double> v_;
  Policy policy_;
  std::vector<Count> limits_;
};

TEST(MyServer, FollowsThePaper) {
  EXPECT_THAT(own_algorithm<MyServer>("mine"), fedq::testing::Implements("ucb-hoeffding"));
}

TEST(MyLearner, IsNotTheLearnerWithAnotherC) {
  const EpisodicMdp river = episodic(load_mdp("riverswim:H=3").mdp);
  EXPECT_THAT(verify_my_learner(river, 0, 2), fedq::testing::Diverges(oracle::Rule::update, 1));
}

}  // namespace
