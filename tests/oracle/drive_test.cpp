#include "fedq/oracle/drive.hpp"

#include "fedq/episodic/own.hpp"
#include "fedq/episodic/tracing.hpp"
#include "fedq/mdp/file.hpp"
#include "support/slipped.hpp"
#include "verified.hpp"

namespace fedq::test {
namespace {

using ::testing::Contains;
using ::testing::Not;

/// The reference with one mistake, as a learner.
class FaultyLearner final : public Learner<double> {
 public:
  explicit FaultyLearner(std::unique_ptr<Reference> own) : own_(std::move(own)) {}

  Broadcast broadcast() override {
    policy_.clear();
    limits_.clear();
    for (int cell = 0; cell < own_->H * own_->S; ++cell) {
      policy_.push_back(own_->pi[cell / own_->S][cell % own_->S]);
      limits_.push_back(own_->threshold(cell * own_->A + policy_.back()));
    }
    return {policy_, limits_};
  }

  void learn(const Counts& counts) override {
    std::vector<Reference::Agent> agents(counts.size(), Reference::Agent(own_->Q.size()));
    for (std::size_t agent = 0; agent < counts.size(); ++agent) {
      for (const auto& [from, to, count] : counts[agent]) {
        const int triple = from * own_->A + policy_[from];
        const double value = own_->V[to / own_->S][to % own_->S];
        Reference::Report& report = agents[agent][triple];
        report = {report.n + count, to_double(own_->mdp.reward(triple)), report.v + value * static_cast<double>(count),
                  report.n_mu + value * value * static_cast<double>(count)};
      }
    }
    own_->learn(agents);
  }

  [[nodiscard]] const double& q(int triple) const override { return own_->Q[triple]; }
  [[nodiscard]] const double& v(int cell) const override { return own_->V[cell / own_->S][cell % own_->S]; }
  [[nodiscard]] Count numbers_sent() const override { return 0; }

 private:
  std::unique_ptr<Reference> own_;
  Policy policy_;
  std::vector<Count> limits_;
};

template <class Mistake>
Algorithm learner_with(auto make, const Mistake& mistake) {
  return own_algorithm("faulty", [=](const EpisodicMdp& mdp, const Parameters& p) {
    return LearnerMaker<double>([=] {
      return std::make_unique<FaultyLearner>(
          make(mistake, p.properties().is_bernstein(), mdp, p.agents, to_double(p.c), to_double(p.iota)));
    });
  });
}

/// Also that its trace gives the same divergence by itself.
void expect_caught_by_drive(const std::string& algorithm, const Algorithm& learner) {
  const oracle::Drive driven = oracle::drive({.algorithm = algorithm, .max_visits = 4000}, learner);
  ASSERT_EQ(driven.verdict, oracle::Verdict::diverges) << describe(driven);
  EXPECT_THAT(testing::verify_text(driven.trace), Diverges(driven.divergences[0].rule, driven.divergences[0].round));
}

TEST(Drive, ClearsTheReference) {
  for (const char* name : {"fedq-hoeffding", "fedq-bernstein"})
    EXPECT_THAT(learner_with(faulty_learner, Fault::none),
                testing::Implements({.algorithm = name, .max_visits = 1000}));
}

TEST(Drive, CatchesEachFaultyServer) {
  for (int i = 1; static_cast<Fault>(i) != Fault::shared_stream; ++i) {
    SCOPED_TRACE(i);
    const auto fault = static_cast<Fault>(i);
    const bool is_bernsteins = fault >= Fault::beta_not_halved && fault < Fault::v_uncapped;
    expect_caught_by_drive(is_bernsteins ? "fedq-bernstein" : "fedq-hoeffding", learner_with(faulty_learner, fault));
  }
}

// What it says that it has exposed, it has. Those left are overflows, or need sampling or a real environment.
TEST(Drive, CatchesEachKnownSlipThatItIsNotBlindTo) {
  for (const char* name : {"fedq-hoeffding", "fedq-bernstein"}) {
    const auto blind_to = oracle::drive({.algorithm = name, .max_visits = 4000}, Algorithm(name)).blind_to;
    EXPECT_LE(blind_to.size(), 8);
    for (const oracle::KnownSlip& slip : oracle::known_slips(name)) {
      SCOPED_TRACE(slip.id);
      if (std::ranges::count(blind_to, slip.id, &oracle::KnownSlip::id) == 0)
        expect_caught_by_drive(name, learner_with(slipped_learner, slip.id));
    }
  }
}

TEST(Drive, ClearsEachOfOurAlgorithms) {
  for (const char* name : {"fedq-hoeffding", "fedq-bernstein", "ucb-hoeffding", "ucb-bernstein", "fedq-advantage",
                           "byzan-ucbvi", "fed-ucbvi"})
    EXPECT_THAT(Algorithm(name), testing::Implements(name));
}

TEST(Drive, TellsOurAlgorithmsApart) {
  EXPECT_THAT(Algorithm("fed-ucbvi"), Not(testing::Implements("fedq-advantage")));
}

TEST(Drive, LeavesOnlyTheEnvironmentUnseenInALongRun) {
  for (const char* name : {"fedq-hoeffding", "fedq-bernstein"}) {
    const oracle::Drive driven = oracle::drive({.algorithm = name, .max_visits = limits::episodes}, Algorithm(name));
    EXPECT_THAT(driven, Conforms());
    EXPECT_THAT(driven.reached, Contains("counts past 2^31"));
    std::vector<std::string> ids;
    std::ranges::transform(driven.blind_to, std::back_inserter(ids), &oracle::KnownSlip::id);
    EXPECT_THAT(ids, ::testing::UnorderedElementsAre("idle-agent", "shared-stream", "kernel-transposed",
                                                     "value-after-the-end", "mean-rewards"));
  }
}

}  // namespace
}  // namespace fedq::test
