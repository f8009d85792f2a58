#include <sstream>

#include "claims/lottery.hpp"
#include "fedq/catalogue/events.hpp"
#include "fedq/catalogue/hypotheses.hpp"
#include "fedq/episodic/own.hpp"
#include "fedq/mdp/families.hpp"
#include "fedq/oracle/verify.hpp"
#include "fedq/robust/simulation.hpp"

namespace fedq::test::judging {
namespace {

/// FedQ-Hoeffding, which declares nothing and shows only its tables and its broadcast.
class Secretive final : public Learner<double> {
 public:
  Secretive(const EpisodicMdp& mdp, Parameters parameters) {
    parameters.algorithm = Algorithm();
    inner_ = learner_maker<double>(mdp, parameters)();
  }
  Broadcast broadcast() override { return inner_->broadcast(); }
  void learn(const Counts& counts) override { inner_->learn(counts); }
  [[nodiscard]] const double& q(int triple) const override { return inner_->q(triple); }
  [[nodiscard]] const double& v(int cell) const override { return inner_->v(cell); }
  [[nodiscard]] Count numbers_sent() const override { return inner_->numbers_sent(); }

 private:
  std::unique_ptr<Learner<double>> inner_;
};

Case secretive_case(Count paths = 100) {
  Case on = on_lottery(paths, Method::sampled, 60);
  on.settings.algorithm = own_algorithm<Secretive>("secretive");
  on.settings.agents = 2;
  return on;
}

std::map<std::string, Result> waived_results(std::vector<Claim> claims, std::vector<AnyCase> cases, bool waive = true) {
  std::erase_if(claims, [](const Claim& claim) { return claim.on_points() != nullptr; });
  std::map<std::string, Result> results;
  for (const Result& result : check({.claims = claims, .cases = std::move(cases), .waive = waive}).results)
    results.emplace(result.claim.id, result);
  return results;
}

constexpr std::array on_insides{"eq-11",     "eq-12",      "eq-16",           "eq-17",      "eq-18",
                                "eq-19",     "q-unrolled", "q-range",         "eq-31",      "eq-32",
                                "eq-34",     "eq-40",      "comm-round",      "lemma-e.2b", "lemma-e.2c",
                                "lemma-f.2", "lemma-f.3",  "lemma-f.1-upper", "x1-optimism"};

TEST(Waive, JudgesWhatALearnerShowsAndNothingElse) {
  EXPECT_EQ(waived_results(select(catalogue(), {"eq-4"}), {secretive_case()}, false).at("eq-4").verdict, vacuous);
  const auto results = waived_results(catalogue(), {secretive_case()});
  for (const char* id : on_insides) EXPECT_EQ(results.at(id).verdict, vacuous) << id;
  for (const char* id : {"eq-4", "lemma-f.1-lower", "x2-rounds"}) {
    EXPECT_EQ(results.at(id).verdict, holds) << id;
    EXPECT_FALSE(results.at(id).waived.empty()) << id;
  }
  EXPECT_TRUE(results.at("lemma-e.1a").waived.empty());
  for (const auto& [id, result] : results) EXPECT_FALSE(result.is_broken() && result.claim.expected == holds) << id;
}

TEST(Waive, LeavesABonusThatIsDeclaredButNotShownAlone) {
  Case on = secretive_case(3);
  AlgorithmEntry entry = own_algorithm<Secretive>("declared");
  entry.properties = Algorithm()->properties;
  on.settings.algorithm = entry;
  for (const auto& [id, result] : waived_results(select(catalogue(), {"q-*", "lemma-f.1-upper"}), {on}))
    EXPECT_EQ(result.reason, "the learner does not show its bonus") << id;
}

TEST(Waive, ReadsTheRightWeightsUnderAnotherTrigger) {
  Case on = on_lottery(3, Method::exact, 60);
  on.settings.agents = 2;
  on.settings.variant.trigger = [](const Situation& at) { return 4 + at.visits; };
  const auto results = waived_results(select(catalogue(), {"q-unrolled", "lemma-e.1c", "type-1"}), {on});
  EXPECT_EQ(results.at("q-unrolled").verdict, holds);
  EXPECT_EQ(results.at("lemma-e.1c").verdict, refuted);
  EXPECT_EQ(results.at("type-1").verdict, vacuous);
}

TEST(Waive, KeepsHypothesesOnTheModel) {
  const OnPaths body{.hypotheses = {paper_rate, {"a miracle", [](const Facts&) { return false; }}},
                     .check = [](const Path&, Judge& judge) { judge.at_most(1, 2); }};
  EXPECT_EQ(waived_results({{.id = "mine", .body = body}}, {secretive_case(1)}).at("mine").reason, "needs a miracle");
}

TEST(Waive, JudgesTheConsequenceOfAHiddenEventByItsProbability) {
  const auto on_g1 = [](Count wins) {
    OnPaths body = fails_after_wins(wins);
    body.deltas = 0;
    body.given = g1;
    Case on = secretive_case(400);
    on.settings.agents = 1;
    on.settings.episodes = 8;
    return waived_results({{.id = "mine", .body = body}}, {on}).at("mine");
  };
  const Result rare = on_g1(6);
  EXPECT_EQ(rare.verdict, holds);
  EXPECT_GT(rare.findings.at(0).failures, 0);
  EXPECT_DOUBLE_EQ(rare.findings.at(0).allowance, 0.1);
  EXPECT_EQ(on_g1(1).verdict, refuted);
}

TEST(Waive, JudgesAnOrderByItsLadderAndNotByOurConstants) {
  const auto judged_with = [](int power, bool has_ladder) {
    const auto check = [power](const Path& path, Judge& judge) {
      judge.at_most(2, 1);
      judge.constant(pow(path.facts->S, 2), pow(path.facts->S, power));
    };
    std::vector<AnyCase> cases{secretive_case(2)};
    const auto rung = [](Count states) {
      Case on = secretive_case(2);
      on.mdp = flat_mdp(checked_shape(1, states, 2), 1);
      return on;
    };
    const std::vector<AnyCase> rungs = ladder({"states", "S"}, {2, 4, 8}, rung);
    if (has_ladder) cases.insert(cases.end(), rungs.begin(), rungs.end());
    const Claim claim{.id = "mine", .kind = Kind::big_o, .body = OnPaths{.hypotheses = {paper_rate}, .check = check}};
    return waived_results({claim}, cases).at("mine");
  };
  EXPECT_EQ(judged_with(2, true).verdict, holds);
  EXPECT_THAT(judged_with(2, true).reason, ::testing::HasSubstr("only its order"));
  EXPECT_EQ(judged_with(1, true).verdict, outgrown);
  EXPECT_EQ(judged_with(2, false).verdict, undecided);
}

TEST(Waive, NamesTheFirstBrokenStepsThroughThoseLeftOut) {
  const auto step = [](std::string id, bool is_true, std::vector<std::string> rests_on) {
    const auto check = [is_true](const Path&, Judge& judge) { judge.at_most(is_true ? 1 : 3, 2); };
    return Claim{.id = std::move(id), .body = OnPaths{.check = check}, .rests_on = std::move(rests_on)};
  };
  const std::vector claims{step("theorem", true, {"d"}), step("d", false, {"c"}), step("c", true, {"b"}),
                           step("b", false, {"a"}),      step("a", true, {}),     step("aside", false, {})};
  const auto results = waived_results(select(claims, {"theorem", "[abd]*"}), {on_lottery(1)});
  EXPECT_EQ(results.at("theorem").first_broken, std::vector<std::string>{"b"});
  EXPECT_TRUE(results.at("b").first_broken.empty());
  EXPECT_REFUSED(select({step("a", true, {"b"}), step("b", true, {"a"})}, {}), "rests on itself");
}

TEST(Waive, FindsEveryStepOfTheCatalogue) {
  for (const Claim& claim : catalogue()) {
    for (const std::string& id : claim.rests_on) EXPECT_EQ(select(catalogue(), {id}).at(0).expected, holds) << id;
  }
}

RobustCase aggregated_by(const robust::Aggregator& aggregator) {
  return {.mdp = std::get<DiscountedMdp>(load_mdp("forest", {.discount = q("1/2")}).mdp),
          .settings = {.agents = 5, .samples = 1000, .byzantine = 1, .aggregator = aggregator},
          .paths = 2};
}

TEST(OwnAggregator, IsJudgedByThePapersClaimsOnlyIfWaived) {
  const robust::Aggregator least("least", [](const auto& inbox) { return inbox.sorted().front(); });
  const robust::Aggregator middle("middle", [](const auto& inbox) { return inbox.sorted()[2]; });
  const auto claims = select(catalogue(), {"rfq-median-range", "rfq-bounded", "rfq-main", "x5-error"});
  for (const auto& [id, result] : waived_results(claims, {aggregated_by(middle)}, false))
    EXPECT_EQ(result.reason, "needs the median of means") << id;
  RobustCase in_rationals = aggregated_by(middle);  // since the aggregate can be at an end of the range
  in_rationals.method = Method::exact;
  EXPECT_EQ(waived_results(claims, {in_rationals}).at("rfq-median-range").verdict, holds);
  EXPECT_EQ(waived_results(claims, {aggregated_by(least)}).at("rfq-main").first_broken,
            std::vector<std::string>{"rfq-median-range"});
  EXPECT_REFUSED(robust::Aggregator("mean", [](const auto& inbox) { return inbox.sorted()[0]; }), "needs a name");
}

TEST(OwnAggregator, ThatGivesNoNumberEndsTheRunAndBreaksTheBounds) {
  const RobustCase on = aggregated_by({"none", [](const auto&) { return std::nullopt; }});
  EXPECT_FALSE(robust::Simulation<double>(on.mdp, on.settings).play(Random(0)).error.is_finite());
  EXPECT_EQ(waived_results(select(catalogue(), {"rfq-bounded"}), {on}).at("rfq-bounded").verdict, refuted);
}

TEST(OwnAggregator, HasATraceOfWhichOnlyTheMessagesAreVerified) {
  const RobustCase on = aggregated_by({"second", [](const auto& inbox) { return inbox.sorted()[1]; }});
  const robust::Simulation<Rational> simulation(on.mdp, on.settings);
  EXPECT_FALSE(simulation.bound());
  std::stringstream stream;
  simulation.write_trace(Random(0), [&](std::string_view line) { stream << line; });
  std::stringstream again(stream.str());
  trace::Reader reader(stream, "trace");
  const oracle::Verification verification = oracle::verify(reader);
  EXPECT_EQ(verification.verdict, oracle::Verdict::incomplete);
  EXPECT_EQ(verification.rules.at(oracle::Rule::message), oracle::Status::conforms);
  EXPECT_EQ(verification.rules.at(oracle::Rule::update), oracle::Status::unchecked);
  EXPECT_THAT(verification.reason, ::testing::HasSubstr("second"));
  trace::Reader second_reader(again, "trace");
  EXPECT_EQ(judged("rfq-bounded", {read_case(second_reader)}).reason, "needs the median of means");
}

}  // namespace
}  // namespace fedq::test::judging
