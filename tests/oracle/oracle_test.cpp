#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <fstream>

#include "fedq/testing/matchers.hpp"
#include "support/common.hpp"
#include "support/outsider.hpp"

namespace fedq::test {
namespace {

using oracle::Rule;
using oracle::Status;
using testing::Conforms;
using testing::Diverges;
using testing::verify_text;

const std::string robust_name(trace::robust_algorithm);

oracle::Verification verify(const Lines& lines, const Rational& tolerance = oracle::default_tolerance()) {
  return verify_text(text_of(lines), tolerance);
}

std::vector<Lines> vectors(bool robust) {
  std::vector<Lines> traces;
  for (const auto& entry : std::filesystem::directory_iterator(FEDQ_SOURCE_DIR "/tests/vectors")) {
    if (entry.path().extension() != ".jsonl" || entry.path().filename().string().starts_with("robust") != robust)
      continue;
    std::ifstream file(entry.path());
    Lines lines = lines_of({std::istreambuf_iterator<char>(file), {}});
    if (robust || lines.front().contains("c")) traces.push_back(std::move(lines));  // the outsider knows no rival
  }
  return traces;
}

/// The trace is caught where the literal learner first disagrees with it, and some vector catches the fault as well.
template <class Faults>
void expect_caught(const Lines& lines, Faults fault, Rule rule, std::string_view hint) {
  SCOPED_TRACE(fmt::format("fault {}, {}", static_cast<int>(fault), hint));
  const auto shown = first_difference(lines, Faults::none);
  ASSERT_TRUE(shown);
  EXPECT_EQ(shown->second, rule);
  const oracle::Verification result = verify(lines);
  ASSERT_THAT(result, Diverges(rule, shown->first));
  EXPECT_EQ(result.divergences.size(), 1) << describe(result);  // one mistake breaks one rule
  EXPECT_THAT(result.divergences.front().hint, HasSubstr(hint));
  static const std::vector<Lines> all = vectors(std::same_as<Faults, RobustFault>);
  EXPECT_TRUE(
      std::ranges::any_of(all, [&](const Lines& vector) { return first_difference(vector, fault).has_value(); }));
}

TEST(Oracle, CatchesEachFaultyUpdateAndNamesIt) {
  using enum Fault;
  for (const auto& [fault, hint] : {std::pair{eta_swapped, "eta and 1 - eta swapped"},
                                    {counts_from_one, "counts that start at 1"},
                                    {rate_one_over_t, "1 / t"},
                                    {value_after_last_step, "after the last step"},
                                    {q_capped, "Q capped"},
                                    {bonus_without_h, "c sqrt(iota / t)"},
                                    {bonus_h_squared, "c H sqrt(iota / t)"},
                                    {last_bonus_for_all, "last visit"},
                                    {mean_of_means, "agents' means"},
                                    {case_1_pooled, "pooled update"},
                                    {case_2_by_agent, "agent-by-agent"},
                                    {agents_reversed, "reverse order"},
                                    {case_1_from_old_q, "old Q"},
                                    {q_starts_at_steps_left, "Q starts at H"}}) {
    expect_caught(Outsider{.fault = fault}.trace(), fault, Rule::update, hint);
  }
  expect_caught(
      Outsider{.model = "random:H=2,S=4,A=3,seed=1", .agents = 4, .rounds = 400, .fault = case_2_late}.trace(),
      case_2_late, Rule::update, "agent-by-agent");
}

TEST(Oracle, CatchesEachFaultyBernsteinBonus) {
  using enum Fault;
  for (const auto& [fault, hint] : {std::pair{beta_not_halved, "half of it"},
                                    {variance_zero, "variance of 0"},
                                    {variance_stale, "before the round"},
                                    {variance_unbiased, "N - 1"},
                                    {second_branch_only, "second branch"}}) {
    expect_caught(Outsider{.algorithm = "fedq-bernstein", .c = 4, .iota = 0.015625, .fault = fault}.trace(), fault,
                  Rule::update, hint);
  }
}

TEST(Oracle, CatchesEachFaultyValueTriggerAndPolicy) {
  using enum Fault;
  for (const auto& [fault, rule, hint] : {std::tuple{v_uncapped, Rule::value, "V not capped"},
                                          {v_capped_at_steps_left, Rule::value, "H - h + 1"},
                                          {v_of_played_action, Rule::value, "over all actions"},
                                          {threshold_rounded_up, Rule::trigger, "rounded up"},
                                          {threshold_without_m, Rule::trigger, "factor M"},
                                          {threshold_plus_one, Rule::trigger, "only past"},
                                          {round_every_episode, Rule::trigger, "every episode"},
                                          {policy_one_round_late, Rule::policy, "line before"},
                                          {policy_least_q, Rule::policy, ""}}) {
    expect_caught(Outsider{.fault = fault}.trace(), fault, rule, hint);
  }
  expect_caught(Outsider{.c = 1, .fault = policy_from_capped_q}.trace(), policy_from_capped_q, Rule::policy,
                "capped at H");
  expect_caught(
      Outsider{.model = "random:H=1,S=1,A=1", .agents = 49, .rounds = 8, .fault = threshold_in_floats}.trace(),
      threshold_in_floats, Rule::trigger, "floating point");
}

TEST(Oracle, NamesAFaultyCapOnVFromQAlone) {
  for (const auto& [fault, hint] :
       {std::pair{Fault::v_uncapped, "V not capped"}, {Fault::v_capped_at_steps_left, "V capped at H - h + 1"}}) {
    EXPECT_THAT(verify(Outsider{.c = 2, .fault = fault, .logs_v = false}.trace()).divergences.at(0).hint,
                HasSubstr(hint));
  }
}

TEST(Oracle, CatchesEachFaultyRobustLearner) {
  using enum RobustFault;
  for (const auto& [fault, rule, hint] : {std::tuple{plain_mean, Rule::update, "plain averaging"},
                                          {no_buckets, Rule::update, "no buckets"},
                                          {bucket_above_median, Rule::update, "buckets must be"},
                                          {alpha_swapped, Rule::update, "swapped"},
                                          {no_relaxation, Rule::update, "no relaxation"},
                                          {no_discount, Rule::message, "no discount"},
                                          {least_q, Rule::message, "no local update"},
                                          {difference_sent, Rule::message, "difference from Q"}}) {
    expect_caught(RobustOutsider{.fault = fault}.trace(), fault, rule, hint);
  }
}

TEST(Oracle, CatchesFaultySampling) {
  const auto expect_only_sampling = [](const Lines& lines, const char* hint) {
    const oracle::Verification result = verify(lines);
    ASSERT_EQ(result.divergences.size(), 1) << describe(result);
    EXPECT_EQ(result.divergences[0].rule, Rule::sampling);
    EXPECT_THAT(result.divergences[0].hint, HasSubstr(hint));
    // It is reported in the first round in which the evidence suffices.
    EXPECT_TRUE(result.divergences[0].round == 1 ||
                verify({lines.begin(), lines.begin() + result.divergences[0].round}).divergences.empty());
  };
  for (const bool counts : {false, true}) {
    expect_only_sampling(Outsider{.fault = Fault::shared_stream, .counts = counts}.trace(),
                         "copied together with its random stream");
    expect_only_sampling(
        Outsider{
            .model = "random:H=2,S=3,A=2,seed=1", .rounds = 250, .fault = Fault::kernel_transposed, .counts = counts}
            .trace(),
        "along one axis");
    EXPECT_THAT(
        verify(Outsider{.model = "riverswim:H=2,S=4", .rounds = 9, .fault = Fault::impossible_move, .counts = counts}
                   .trace()),
        Diverges(Rule::sampling, 9));
  }
  expect_only_sampling(Outsider{.agents = 20, .rounds = 40, .fault = Fault::shared_stream}.trace(),
                       "one random stream");
  expect_only_sampling(RobustOutsider{.fault = RobustFault::shared_stream}.trace(), "one random stream");
  expect_only_sampling(RobustOutsider{.fault = RobustFault::transposed}.trace(), "along one axis");
  Lines unchained = Outsider{.counts = true}.trace();
  unchained[7]["counts"][1][1] = {{0, 0}, {0, 0}};
  EXPECT_THAT(verify(unchained), Diverges(Rule::sampling, 7));
}

TEST(Oracle, RaisesNoAlarmOnAThousandHonestTraces) {
  const std::array<std::string, 7> models{"random:H=2,S=2,A=2,seed=1",
                                          "random:H=3,S=3,A=2,seed=2",
                                          "random:H=1,S=2,A=3",
                                          "riverswim:H=3,S=3",
                                          "grid:H=3,N=2,slip=0",
                                          "grid:H=2,N=2",
                                          lottery};
  oracle::Verification total;
  for (int i = 0; i < 900; ++i) {
    const auto bit = [mixed = i * 2654435761U](int n) { return (mixed >> (20 + n) & 1) == 1; };
    const bool ucb = i % 10 == 0;
    const Outsider honest{.model = models.at(i % 7),
                          .algorithm = std::string(ucb ? "ucb" : "fedq") + (bit(0) ? "-hoeffding" : "-bernstein"),
                          .agents = ucb ? 1 : 1 + i % 3,
                          .c = bit(1) ? 2 : 0.25,
                          .iota = bit(2) ? 1 : 0.0078125,
                          .rounds = 40 + i % 2 * 20,
                          .most_episodes = 300,
                          .seed = static_cast<std::uint64_t>(i),
                          .random_ties = bit(3),
                          .uneven = bit(4),
                          .adversarial_starts = bit(5),
                          .early_last_round = bit(6),
                          .counts = bit(7),
                          .last_state = bit(8),
                          .last_row = bit(9),
                          .logs_v = bit(10),
                          .q_every = bit(11) ? 1 : 7};
    const oracle::Verification result = verify(honest.trace(), i % 50 == 1 ? q("1e-12") : oracle::default_tolerance());
    ASSERT_THAT(result, Conforms()) << i;
    total.case_2_updates += result.case_2_updates;
    total.variance_updates += result.variance_updates;
  }
  EXPECT_GT(total.case_2_updates, 1000);
  EXPECT_GT(total.variance_updates, 1000);
  for (int i = 0; i < 100; ++i) {
    const RobustOutsider honest{.buckets = 5 + i % 2,
                                .byzantine = i % 3,
                                .attack = Json{"nan", "inf", "-inf", 1.7e308, 0.5}[i % 5],
                                .epochs = 5,
                                .seed = static_cast<std::uint64_t>(i),
                                .reshuffles = i % 4 == 0,
                                .middle = i % 7 / 6.0};
    ASSERT_THAT(verify(honest.trace(), i % 10 == 2 ? q("1e-12") : oracle::default_tolerance()), Conforms()) << i;
  }
}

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

TEST(Oracle, TakesANumberThatIsNotFiniteForADivergenceAtItsCell) {
  Lines lines = Outsider{.rounds = 5}.trace();
  for (const auto& [table, rule] : {std::pair{"/q/1/0/1", Rule::update}, {"/v/1/0", Rule::value}}) {
    Lines marked = lines;
    marked[3][Json::json_pointer(table)] = "here";
    for (const std::string spelling :
         {"NaN", "nan", "NA", "null", "Infinity", "-Infinity", "inf", "-Inf", R"("NaN")", R"("NA")", R"("-inf")"}) {
      const oracle::Verification result =
          verify_text(boost::replace_first_copy(text_of(marked), R"("here")", spelling));
      ASSERT_EQ(result.divergences.size(), 1) << spelling;
      const oracle::Divergence& d = result.divergences[0];
      EXPECT_EQ(std::tuple(d.rule, d.round, d.step, d.state), std::tuple(rule, 3, 1, 0));
      EXPECT_EQ(std::isinf(d.found), spelling.find("nf") != std::string::npos);
      EXPECT_EQ(d.found < 0, spelling.find('-') != std::string::npos);
    }
  }
}

TEST(Oracle, RefusesAHeaderThatNoLearnerCanHave) {
  const EpisodicMdp mdp = model(lottery);
  EXPECT_REFUSED(oracle::EpisodicVerifier({.algorithm = "fedq-hoeffding", .agents = 0, .c = 1, .iota = 1, .mdp = mdp}),
                 "agents");
  EXPECT_REFUSED(oracle::EpisodicVerifier({.algorithm = "ucb-hoeffding", .agents = 2, .c = 1, .iota = 1, .mdp = mdp}),
                 "one agent");
  EXPECT_REFUSED(oracle::EpisodicVerifier({.algorithm = "ucb-hoeffding", .c = 1, .iota = -1, .mdp = mdp}), "iota");
  const DiscountedMdp forest = discounted_model("forest", 0);
  EXPECT_REFUSED(oracle::RobustVerifier({.algorithm = robust_name, .agents = -1, .mdp = forest}), "agents");
  EXPECT_REFUSED(oracle::RobustVerifier({.algorithm = robust_name, .alpha = -1, .mdp = forest}), "alpha");
  EXPECT_REFUSED(oracle::RobustVerifier({.algorithm = robust_name, .q0 = {1}, .mdp = forest}), "q0");
}

TEST(Oracle, JudgesTheOddCorners) {
  const auto changed = [](Outsider how, auto change) {
    how.rounds = 80;
    Lines lines = how.trace();
    change(lines);
    return verify(lines);
  };
  EXPECT_THAT(changed({.last_row = true}, [](Lines& l) { l[2]["q"][2][0][0] = 1; }), Diverges(Rule::update, 2));
  EXPECT_THAT(changed({.last_row = true}, [](Lines& l) { l[2]["v"][2][1] = 2; }), Diverges(Rule::value, 2));
  EXPECT_THAT(changed({}, [](Lines& l) { l[5]["episodes"] = Json::parse("[[], [], []]"); }),
              Diverges(Rule::trigger, 5));
  EXPECT_THAT(changed({.counts = true},
                      [](Lines& l) { l[1]["counts"][0] = Json::parse("[[[1, 0], [0, 1]], [[1, 0], [0, 1]]]"); }),
              Diverges(Rule::trigger, 1));
  EXPECT_THAT(changed({.agents = 1}, [](Lines& l) { l[0]["algorithm"] = "ucb-hoeffding"; }).divergences.at(0).equation,
              HasSubstr("one episode"));
  EXPECT_THAT(changed({.fault = Fault::policy_least_q, .q_every = 9}, [](Lines&) {}).divergences.at(0).hint,
              HasSubstr("the update may be the cause"));
  EXPECT_THAT(changed({.fault = Fault::q_capped, .logs_v = false, .q_every = 2}, [](Lines&) {}).divergences.back().hint,
              HasSubstr("no q"));
  EXPECT_THAT(changed({}, [](Lines& l) { l[0]["mdp"]["rewards"][1][0][0] = 1; }).divergences.at(0).hint,
              HasSubstr("no known slip"));
  EXPECT_REFUSED(changed({}, [](Lines& l) { l[0]["algorithm"] = "fedq-hoefding"; }), "\"fedq-hoeffding\"");

  Lines robust = RobustOutsider{}.trace();
  robust[2]["messages"][4][0][0] = "nan";
  EXPECT_THAT(verify(robust), Diverges(Rule::message, 2));
  Lines lost = RobustOutsider{.byzantine = 2, .attack = 1}.trace();  // two of three buckets may take any value
  for (Json& line : std::span(lost).subspan(1))
    line["messages"][0] = line["messages"][1] = Json::parse(R"([["nan", "nan"], ["inf", "inf"], ["-inf", "-inf"]])");
  EXPECT_THAT(verify(lost).reason, HasSubstr("any Q would do"));
}

TEST(Oracle, JudgesRoundsThatAProgramHandsOver) {
  const trace::Header header{.algorithm = "fedq-hoeffding", .c = 0, .iota = 0, .mdp = model(lottery)};
  const trace::Round good{.policy = Policy(4), .counts = {{{3, 4, 1}, {0, 3, 1}}}, .q = {2, 2, 2, 2, 2, 2, 1, 2}};
  const auto result_of = [&](const auto& change) {
    trace::Round round = good;
    change(round);
    oracle::EpisodicVerifier verifier(header);
    verifier.add(round);
    return verifier.result();
  };
  EXPECT_THAT(result_of([](auto&) {}), Conforms());
  for (const auto& change : std::vector<std::function<void(trace::Round&)>>{
           [](auto& r) { r.policy.pop_back(); }, [](auto& r) { r.policy[0] = 2; }, [](auto& r) { r.counts.clear(); },
           [](auto& r) { r.counts[0][0].from = 9; }, [](auto& r) { r.counts[0][0].to = 5; },
           [](auto& r) { r.counts[0][0].count = 0; }, [](auto& r) { r.q.pop_back(); }, [](auto& r) { r.v = {1}; },
           [](auto& r) { r.last_moves = {{}, {}}; }, [](auto& r) { r.last_moves = {{{0, 0, 1}}}; }}) {
    EXPECT_REFUSED(result_of(change), "do not fit");
  }
  oracle::RobustVerifier robust({.algorithm = robust_name, .mdp = discounted_model("forest", 0)});
  EXPECT_REFUSED(robust.add({}), "do not fit");
}

TEST(Vectors, VerifyAtAFineToleranceAndCoverEveryBranch) {
  oracle::Verification total;
  for (const bool robust : {false, true}) {
    for (const Lines& vector : vectors(robust)) {
      const oracle::Verification result = verify(vector, q("1e-18"));
      EXPECT_THAT(result, Conforms());
      EXPECT_FALSE(robust ? first_difference(vector, RobustFault::none) : first_difference(vector, Fault::none));
      total.rounds += result.rounds;
      total.case_2_updates += result.case_2_updates;
      total.variance_updates += result.variance_updates;
    }
  }
  EXPECT_GT(total.case_2_updates, 0);
  EXPECT_GT(total.variance_updates, 0);
}

}  // namespace
}  // namespace fedq::test
