#include <sstream>

#include "claims/lottery.hpp"
#include "support/outsider.hpp"

namespace fedq::test::judging {
namespace {

std::map<std::string, Verdict> on_trace(const Lines& lines) {
  std::istringstream stream(text_of(lines));
  trace::Reader reader(stream, "trace");
  std::vector<Claim> on_runs = catalogue();
  std::erase_if(on_runs, [](const Claim& claim) { return claim.on_points() != nullptr; });
  std::map<std::string, Verdict> verdicts;
  for (const Result& result : check({.claims = on_runs, .cases = {read_case(reader)}}).results) {
    verdicts[result.claim.id] = result.verdict;
    if (result.claim.expected == holds && (result.verdict == refuted || result.verdict == violated))
      verdicts["any"] = result.verdict;
  }
  return verdicts;
}

TEST(RecordedCase, OfAnHonestLearnerBreaksNothing) {
  for (const Outsider& honest : {Outsider{.c = 2},
                                 {.c = 2, .rounds = 70, .early_last_round = true, .counts = true, .logs_v = false},
                                 {.c = 2, .rounds = 60, .q_every = 2},
                                 {.c = 2, .uneven = true, .adversarial_starts = true},
                                 {.algorithm = "fedq-bernstein", .c = 2, .last_row = true}}) {
    const auto verdicts = on_trace(honest.trace());
    EXPECT_FALSE(verdicts.contains("any"));
    EXPECT_EQ(verdicts.at(honest.algorithm == "fedq-bernstein" ? "lemma-f.2" : "lemma-f.1-lower"),
              honest.uneven ? vacuous : holds);
    EXPECT_EQ(verdicts.at("eq-4"), holds);
    EXPECT_EQ(verdicts.at("x2-rounds"), holds);
  }
  EXPECT_EQ(on_trace(Outsider{.algorithm = "ucb-hoeffding", .agents = 1}.trace()).at("eq-4"), vacuous);
  EXPECT_EQ(on_trace(Outsider{.logs_v = false, .q_every = 1000}.trace()).at("lemma-f.1-lower"), vacuous);
  EXPECT_EQ(on_trace(Outsider{.c = 2, .q_every = 3}.trace()).at("lemma-f.1-lower"), undecided);
  EXPECT_FALSE(on_trace(RobustOutsider{}.trace()).contains("any"));
  EXPECT_EQ(on_trace(RobustOutsider{}.trace()).at("rfq-bounded"), holds);
}

TEST(RecordedCase, OfAVariantIsJudgedOnItsOwnTables) {
  Lines timid = Outsider{.c = 0.001}.trace();
  timid[0].update({{"algorithm", "my-variant"}, {"c", 2}, {"t0", 1'000'000}});
  EXPECT_EQ(on_trace(timid).at("lemma-f.1-lower"), violated);
  EXPECT_EQ(on_trace(timid).at("q-range"), vacuous);
  EXPECT_EQ(on_trace(timid).at("lemma-e.1a"), vacuous);
  EXPECT_EQ(on_trace(Outsider{.fault = Fault::threshold_rounded_up}.trace()).at("eq-4"), refuted);
  EXPECT_EQ(on_trace(Outsider{.rounds = 700, .fault = Fault::round_every_episode}.trace()).at("trigger-growth"),
            refuted);
  EXPECT_EQ(on_trace(RobustOutsider{.fault = RobustFault::plain_mean}.trace()).at("rfq-median-range"), refuted);

  Lines idle = Outsider{.rounds = 1}.trace();
  idle[1]["episodes"] = Json::parse("[[], [], []]");
  EXPECT_REFUSED(on_trace(idle), "no episode");
  Lines frozen = RobustOutsider{}.trace();
  frozen[0]["alpha"] = 0;
  EXPECT_REFUSED(on_trace(frozen), "alpha = 0");
}

TEST(RecordedCase, WithAnotherRateIsNotJudgedByThePapersWeights) {
  for (const char* name : {"fedq-hoeffding", "mine"}) {
    Lines lines = Outsider{.c = 2}.trace();
    Lines other = Outsider{.c = 2, .fault = Fault::rate_one_over_t}.trace();
    lines[0]["algorithm"] = other[0]["algorithm"] = name;
    for (const char* id : {"lemma-e.2c", "eq-32", "eq-34", "eq-40"}) {
      EXPECT_EQ(on_trace(lines).at(id), holds);
      EXPECT_EQ(on_trace(other).at(id), vacuous);
    }
  }
}

TEST(RecordedCase, ThatIsNoRunOfItsModelGivesNoVerdict) {
  Lines infinite = Outsider{.rounds = 9}.trace();
  infinite[4]["q"][0][0][0] = "inf";
  for (const Lines& lines :
       {Outsider{.model = "riverswim:H=2,S=4", .rounds = 9, .fault = Fault::impossible_move}.trace(),
        Outsider{.fault = Fault::shared_stream}.trace(), RobustOutsider{.fault = RobustFault::transposed}.trace(),
        infinite}) {
    EXPECT_THAT(on_trace(lines), ::testing::Each(::testing::Pair(::testing::_, ::testing::AnyOf(vacuous, undecided))));
  }
}

}  // namespace
}  // namespace fedq::test::judging
