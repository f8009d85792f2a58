#include <boost/algorithm/string/replace.hpp>

#include "verified.hpp"

namespace fedq::test {
namespace {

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

}  // namespace
}  // namespace fedq::test
