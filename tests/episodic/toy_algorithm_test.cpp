#include "fedq/catalogue.hpp"
#include "fedq/episodic/exhaustive.hpp"
#include "fedq/episodic/tracing.hpp"
#include "fedq/number/interval.hpp"
#include "fedq/testing/matchers.hpp"
#include "support/common.hpp"
#include "support/outsider.hpp"
#include "support/statistics.hpp"

// All that a new algorithm needs is a learner and an entry.
namespace fedq::test {
namespace {

/// Each round moves Q half way to the mean target, with no bonus. Agent m may visit a cell M + 1 - m times.
template <Scalar Number>
class Halving final : public Learner<Number> {
 public:
  Halving(const EpisodicMdp& mdp, const Parameters& parameters)
      : shape_(mdp.shape),
        q_(shape_.triples(), from_rational<Number>(shape_.horizon)),
        v_(shape_.cells(), q_.front()),
        policy_(shape_.cells()) {
    v_.push_back(Number());
    for (int triple = 0; triple < shape_.triples(); ++triple)
      rewards_.push_back(from_rational<Number>(mdp.reward(triple)));
    for (int m = 0; m < parameters.agents; ++m)
      limits_.insert(limits_.end(), shape_.cells(), parameters.agents + 1 - m);
  }

  Broadcast broadcast() override {
    const auto rough = [](const Number& entry) { return to_double(entry); };
    for (int cell = 0; cell < shape_.cells(); ++cell)
      policy_[cell] = static_cast<int>(std::ranges::max_element(row(cell), {}, rough) - row(cell).begin());
    return {policy_, limits_};
  }

  void learn(const Counts& counts) override {
    std::map<int, std::pair<Count, Number>> seen;  // by cell: the visits, and the sum of their next values
    for (const Moves& moves : counts) {
      for (const auto& [from, to, count] : moves) {
        seen[from].first += count;
        seen[from].second += from_rational<Number>(count) * v_[to];
      }
    }
    for (const auto& [cell, sums] : seen) {
      const int x = shape_.triple(cell, policy_[cell]);
      q_[x] = (q_[x] + rewards_[x] + sums.second / from_rational<Number>(sums.first)) / from_rational<Number>(2);
      refresh(cell);
    }
  }

  [[nodiscard]] const Number& q(int triple) const override { return q_[triple]; }
  [[nodiscard]] const Number& v(int cell) const override { return v_[cell]; }
  [[nodiscard]] Count numbers_sent() const override { return std::ssize(limits_); }

  Broadcast follow(const Policy& policy) override { return {policy_ = policy, limits_}; }
  void adopt_q(int cell, std::span<const Number> entries) override {
    std::ranges::copy(entries, row(cell).begin());
    refresh(cell);
  }
  void adopt_v(int cell, const Number& value) override { v_[cell] = value; }
  [[nodiscard]] std::unique_ptr<Learner<Number>> clone() const override { return std::make_unique<Halving>(*this); }

 private:
  std::span<Number> row(int cell) { return std::span(q_).subspan(shape_.triple(cell, 0), shape_.actions); }
  void refresh(int cell) {
    v_[cell] = row(cell).front();
    for (const Number& entry : row(cell)) v_[cell] = greater(v_[cell], entry);
  }

  Shape shape_;
  std::vector<Number> rewards_, q_, v_;
  Policy policy_;
  std::vector<Count> limits_;
};

Algorithm halving() {
  if (!find_algorithm("halving")) add_algorithm({"halving", factories_of<Halving>()});
  return "halving";
}

template <Ordered Number>
Lines trace_of(const std::string& name, Sampling sampling) {
  const EpisodicMdp mdp = model(name);
  const Simulation<Number> simulation(mdp, {.algorithm = halving(), .agents = 2, .episodes = 60}, sampling);
  std::string text;
  write_trace(mdp, simulation, 0, 0, [&](std::string_view more) { text += more; });
  return lines_of(text);
}

TEST(ToyAlgorithm, IsInTheTableOnce) {
  EXPECT_EQ(halving()->name, "halving");
  EXPECT_THAT(algorithm_names(), ::testing::Contains("halving"));
  EXPECT_REFUSED(add_algorithm({"halving"}), "already");
  EXPECT_REFUSED(Algorithm("halvin"), "\"halving\"");
  EXPECT_REFUSED(Simulation<double>(model(lottery), {.algorithm = AlgorithmEntry{"idle"}}), "idle does not run");
}

TEST(ToyAlgorithm, IsSimulatedAsWorkedOnPaper) {
  // Rounds have two episodes. The actions go 0, 1, 0, 0, 1 as Q falls to (3/4, 1), (3/4, 5/8), (5/8, 5/8), (9/16, 5/8).
  const EpisodicMdp arms = model(R"({"horizon": 1, "rewards": [["1/2", "1/4"]], "transitions": [[[1], [1]]]})");
  const Settings settings{.algorithm = halving(), .agents = 2, .episodes = 10};
  for (const Sampling sampling : {Sampling::leap, Sampling::step}) {
    const Totals<Rational> totals = Simulation<Rational>(arms, settings, sampling).play(Random(0));
    EXPECT_EQ(std::tuple(totals.episodes, totals.rounds, totals.switches, totals.scalars), std::tuple(20, 5, 3, 10));
    EXPECT_EQ(totals.regret, 2);
  }
  EXPECT_EQ(exact_law(arms, settings).mean_regret, 2);
}

TEST(ToyAlgorithm, HasOneLawUnderAllThreeSamplers) {
  const EpisodicMdp mdp = model("random:H=1,S=2,A=2,seed=1");
  const Settings settings{.algorithm = halving(), .agents = 2, .episodes = 5};
  Histogram<Count> law;
  for (const auto& [rounds, probability] : exact_law(mdp, settings).rounds) law[rounds] = to_double(probability);
  ASSERT_EQ(law.size(), 2);
  for (const Sampling sampling : {Sampling::leap, Sampling::step}) {
    const Simulation<double> simulation(mdp, settings, sampling);
    Histogram<Count> seen;
    for (int path = 0; path < 10'000; ++path) ++seen[simulation.play(Random(0, path)).rounds];
    EXPECT_GT(fit(seen, law), false_alarm);
  }
}

TEST(ToyAlgorithm, IsVerifiedByItsOwnRules) {
  using oracle::Rule;
  using testing::Conforms, testing::Diverges, testing::verify_text;
  const std::string name = "random:H=2,S=2,A=2,seed=1";
  EXPECT_THAT(verify_text(text_of(trace_of<Rational>(name, Sampling::leap)), q("1e-18")), Conforms());
  const Lines honest = trace_of<double>(name, Sampling::step);
  EXPECT_THAT(verify_text(text_of(honest)), Conforms());

  Lines changed = honest;
  changed[4]["q"][0][0][0] = 7;
  EXPECT_THAT(verify_text(text_of(changed)), Diverges(Rule::update, 4));
  changed = honest;
  changed[0]["algorithm"] = "fedq-hoeffding";
  EXPECT_THAT(verify_text(text_of(changed)), Diverges(Rule::trigger, 1));
}

TEST(ToyAlgorithm, IsJudgedOnlyByClaimsThatApplyToIt) {
  for (const claims::Method method : {claims::Method::sampled, claims::Method::exact, claims::Method::exhaustive}) {
    const Count episodes = method == claims::Method::exhaustive ? 2 : 40;
    const claims::Case on{"toy",
                          model("random:H=2,S=2,A=2,seed=1"),
                          {.algorithm = halving(), .agents = 2, .episodes = episodes},
                          method,
                          3};
    std::vector<claims::Claim> on_paths = catalogue();
    std::erase_if(on_paths, [](const claims::Claim& claim) { return !claim.is_on(claims::Path::kind); });
    std::map<std::string, claims::Verdict> verdicts;
    for (const claims::Result& result : claims::check({.claims = on_paths, .cases = {on}}).results) {
      verdicts[result.claim.id] = result.verdict;
      if (result.claim.id == "lemma-f.1-lower") continue;
      EXPECT_TRUE(is_acceptable(result, claims::Standard::unbroken)) << result.claim.id << ": " << result.reason;
    }
    for (const char* id : {"eq-4", "eq-11", "eq-12", "eq-13", "eq-17", "q-unrolled", "lemma-f.1-upper", "x1-optimism",
                           "x2-rounds", "x3-regret", "thm-3.1", "thm-3.3"})
      EXPECT_EQ(verdicts.at(id), claims::Verdict::vacuous) << id;
    for (const char* id : {"eq-3", "lemma-e.1a", "lemma-e.1b"})
      EXPECT_EQ(verdicts.at(id), claims::Verdict::holds) << id;
    // Optimism can be asked of any learner. With no bonus, this one loses it in time.
    EXPECT_EQ(verdicts.at("lemma-f.1-lower"), episodes > 2 ? claims::Verdict::refuted : claims::Verdict::holds);
  }
}

}  // namespace
}  // namespace fedq::test
