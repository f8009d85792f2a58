#include "verified.hpp"

namespace fedq::test {
namespace {

TEST(Oracle, GoesOnAfterAMismatch) {
  Lines lines = Outsider{.fault = Fault::threshold_rounded_up}.trace();
  lines[3]["q"][0][0][0] = lines[3]["q"][0][0][0].get<double>() + 1e-3;
  const oracle::Verification result = verify(lines);
  EXPECT_THAT(result, Diverges(Rule::update, 3));
  EXPECT_EQ(result.rules.at(Rule::trigger), Status::diverges);
  EXPECT_EQ(result.divergences.front().round, 3);
  EXPECT_EQ(result.rounds, std::ssize(lines) - 1);
}

TEST(Oracle, ShowsEnoughToRedoAnUpdateByHand) {
  for (const Fault fault : {Fault::mean_of_means, Fault::case_1_pooled}) {
    const oracle::Divergence d = verify(Outsider{.fault = fault}.trace()).divergences.at(0);
    std::map<std::string, double> in(d.inputs.begin(), d.inputs.end());
    EXPECT_NEAR((1 - in["weight"]) * in["Q"] + in["weight"] * (in["r"] + in["mean next value"]) + in["bonus"],
                d.expected, 1e-12);
    EXPECT_THAT(d.equation, HasSubstr(in["N"] < 36 ? "(11)" : "(12)"));
    EXPECT_GT(in["visits"], 1);
  }
}

TEST(Oracle, SuggestsAToleranceForFloat32) {
  Lines lines = Outsider{.logs_v = false}.trace();
  for (Json& line : std::span(lines).subspan(1)) {
    Json entries = line["q"].flatten();
    for (Json& entry : entries) entry = static_cast<double>(entry.get<float>());
    line["q"] = entries.unflatten();
  }
  EXPECT_THAT(verify(lines).divergences.at(0).hint, AllOf(HasSubstr("float32"), HasSubstr("`tolerance` 1e-6")));
  EXPECT_THAT(verify(lines, q("1e-6")), Conforms());
  EXPECT_THAT(verify(Outsider{}.trace(), 0).divergences.at(0).hint, HasSubstr("double rounding"));
  EXPECT_REFUSED(verify(lines, -1), "tolerance");
  EXPECT_REFUSED(verify(lines, 1), "tolerance");
}

TEST(Oracle, NeverPassesWhatItCouldNotCheck) {
  const oracle::Verification no_q = verify(Outsider{.logs_v = false, .q_every = 1000}.trace());
  EXPECT_EQ(no_q.verdict, oracle::Verdict::incomplete);
  EXPECT_EQ(no_q.rules.at(Rule::update), Status::unchecked);
  EXPECT_EQ(no_q.rules.at(Rule::value), Status::unchecked);
  EXPECT_EQ(no_q.case_1_updates, 0);

  // Counts do not give the order of an agent's visits in Case 1, so the update can be neither passed nor blamed.
  const oracle::Verification open = verify(Outsider{.fault = Fault::threshold_plus_one, .counts = true}.trace());
  EXPECT_EQ(open.rules.at(Rule::trigger), Status::diverges);
  EXPECT_EQ(open.rules.at(Rule::update), Status::unchecked);

  Lines no_counts = RobustOutsider{}.trace();
  for (Json& line : no_counts) line.erase("counts");
  EXPECT_EQ(verify(no_counts).rules.at(Rule::message), Status::unchecked);
  EXPECT_EQ(verify(no_counts).rules.at(Rule::sampling), Status::unchecked);
}

TEST(Oracle, CallsATraceIncompleteIfMostOfItsUpdatesWereNotJudged) {
  const auto with_q_until = [](int last) {
    Lines lines = Outsider{.rounds = 50, .logs_v = false}.trace();
    for (Json& line : std::span(lines).subspan(last + 1)) line.erase("q");
    return verify(lines);
  };
  EXPECT_THAT(with_q_until(1).reason, HasSubstr("were not judged"));
  EXPECT_THAT(with_q_until(40), Conforms());
  EXPECT_GT(with_q_until(40).unjudged_updates, 0);

  Lines early_counts = RobustOutsider{}.trace();
  for (Json& line : std::span(early_counts).subspan(2)) line.erase("counts");
  EXPECT_THAT(verify(early_counts).reason, HasSubstr("only 1 epochs have counts"));

  Lines one_lost = RobustOutsider{}.trace();
  one_lost.back().erase("counts");
  for (Json& table : one_lost.back()["messages"]) table[0][0] = "nan";
  one_lost.back()["q"][0][0] = 12345;
  EXPECT_EQ(verify(one_lost).verdict, oracle::Verdict::incomplete);
  one_lost.back()["q"][0][0] = "nan";
  EXPECT_THAT(verify(one_lost), Diverges(Rule::update, 8));

  Lines idle = Outsider{.rounds = 1}.trace();
  idle[1].update({{"episodes", Json::parse("[[], [], []]")},
                  {"q", Json::parse("[[[2, 2], [2, 2]], [[2, 2], [2, 2]]]")},
                  {"v", nullptr}});
  EXPECT_EQ(verify(idle).reason, "no update was made");
}

TEST(Oracle, AddsUpErrorsThatAreEachWithinTheTolerance) {
  const auto ucb = [](int bonus_until) {
    oracle::EpisodicVerifier verifier({.algorithm = "ucb-hoeffding",
                                       .c = 1,
                                       .iota = 1,
                                       .mdp = model(R"({"horizon": 1, "rewards": [[0.5]], "transitions": [[[1]]]})")},
                                      q("1e-4"));
    double value = 1;
    for (int t = 1; t <= 3000; ++t) {
      value += 2 / (1.0 + t) * (0.5 + (t <= bonus_until ? 1 / std::sqrt(t) : 0) - value);
      verifier.add({.policy = {0}, .counts = {{{0, 1, 1}}}, .q = {Real::around(value, 0)}});
    }
    return verifier.result();
  };
  EXPECT_THAT(ucb(3000), Conforms());
  EXPECT_LT(ucb(3000).drift, 1e-12);
  const oracle::Verification lost = ucb(1000);
  EXPECT_THAT(lost.divergences.at(0).hint, AllOf(HasSubstr("add up"), HasSubstr("float32 stalls")));
  EXPECT_NEAR(lost.drift, 1 / std::sqrt(2520), 1e-5);  // where 4 / (3 sqrt t) less the fading bonus peaks

  oracle::RobustVerifier frozen(
      {.algorithm = robust_name, .alpha = q("1e-5"), .buckets = {{0}}, .mdp = discounted_model("random:S=1,A=1", 0)},
      q("1e-4"));
  for (int epoch = 0; epoch < 2000; ++epoch) frozen.add({.messages = {{{1}}}, .q = {0}, .counts = {std::nullopt}});
  EXPECT_THAT(frozen.result(), Diverges(Rule::update, 1006));  // where 1 - (1 - alpha)^k passes 1/100
}

}  // namespace
}  // namespace fedq::test
