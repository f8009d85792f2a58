#include <boost/algorithm/string/replace.hpp>
#include <clocale>
#include <filesystem>
#include <sstream>

#include "fedq/mdp/solution.hpp"
#include "fedq/sampling/random.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

const std::string clean = R"({"format": "fedq-mdp/1", "horizon": 2, "initial": ["1/2", "1/2"],
 "rewards": [["0", "1/4"], ["1", "0"]],
 "transitions": [[["1/2", "1/2"], {"0": 1}], [{"1": 1}, [0.9, 0.1]]]})";

std::string with(const std::string& old_text, const std::string& new_text) {
  return boost::replace_first_copy(clean, old_text, new_text);
}

LoadedMdp with_row(const std::string& row) { return parse_mdp(with("[0.9, 0.1]", row), "model"); }
Law<Rational> last_row(const std::string& row) { return episodic(with_row(row).mdp).transitions.back(); }
Rational reward(const std::string& text) { return model(with("\"1/4\"", text)).reward(1); }

TEST(ModelFile, ReadsTheDocumentedExample) {
  const EpisodicMdp mdp = model(clean);
  EXPECT_EQ(mdp.shape, (Shape{2, 2, 2}));
  EXPECT_EQ(mdp.reward(5), q("1/4"));
  EXPECT_EQ(mdp.next(7), (Law<Rational>{{0, q("9/10")}, {1, q("1/10")}}));
}

TEST(ModelFile, ReadsBackWhatItWrites) {
  for (const Mdp& mdp : {any_model(clean), any_model(lottery), any_model("random:H=2,S=3,A=2"),
                         any_model("forest", {.discount = q("0.96")})}) {
    EXPECT_EQ(to_json(any_model(to_json(mdp))), to_json(mdp));
    EXPECT_EQ(tables_of(any_model(to_json(mdp))), tables_of(mdp));
  }
}

TEST(ModelFile, GivesTheSameModelHoweverItWasSaved) {
  for (const std::string& saved :
       {"\xEF\xBB\xBF" + clean, boost::replace_all_copy(clean, "\n", "\r\n\r\n\t") + "\r\n",
        with("\"horizon\": 2", "\"horizon\": 2.0"), with("{\"0\": 1}", R"({"1": 0.0, "0.0": 1.0})"),
        with(R"("format": "fedq-mdp/1")", R"("name": "é", "comment": 1)"),
        with(R"("initial": ["1/2", "1/2"],)", R"("axes": "state, action, next",)")}) {
    EXPECT_EQ(episodic(parse_mdp(saved, "saved").mdp), model(clean)) << saved;
  }
}

TEST(ModelFile, TakesBareNumbersForTheFractionsTheyRound) {
  EXPECT_EQ(reward("0.33333333333333337"), q("1/3"));
  EXPECT_EQ(reward("0.3333333333333333"), q("1/3"));
  EXPECT_EQ(reward("-0.30000000000000004"), q("-3/10"));
  EXPECT_EQ(reward("33.333333333333336"), q("100/3"));
  EXPECT_EQ(reward("\"0.3333333333333333\""), q("0.3333333333333333"));
  EXPECT_EQ(reward("0.33333333"), q("0.33333333"));
  EXPECT_EQ(reward("1e-20"), q("1e-20"));
  EXPECT_EQ(reward("1e20"), q("1e20"));
  EXPECT_EQ(reward("18446744073709551615"), q("18446744073709551615"));
  Random random(0);
  for (int i = 0; i < 3000; ++i) {  // the quick test must never pass over a simple fraction
    const Count bottom = 1 + random.below(1'000'000);
    const Rational exact = fraction(1 + random.below(bottom), bottom);
    ASSERT_EQ(reward(fmt::format("{:.20f}", to_double(exact) + (i % 3 - 1) * 0x1.4p-52)), exact);
  }
}

TEST(ModelFile, MendsOnlyRowsThatRoundingSpoilt) {
  EXPECT_EQ(last_row("[0.06, 0.94]"), (Law<Rational>{{0, q("3/50")}, {1, q("47/50")}}));
  EXPECT_EQ(last_row("[0.4999999, 0.4999999]"), (Law<Rational>{{0, q("1/2")}, {1, q("1/2")}}));
  const std::string float32 = "[0.8999999761581421, 0.10000000149011612]";
  EXPECT_EQ(last_row(float32).back().probability, q("0.10000000149011612"));
  EXPECT_THAT(with_row(float32).notes, ElementsAre(HasSubstr("adjusted to sum to 1: 1, by at most 2.2e-08")));
  EXPECT_REFUSED(with_row(R"(["1/2", "1/3"])"), "transitions[1][1]: the probabilities of state 1, action 1 sum to 5/6");
  EXPECT_REFUSED(with_row(R"(["0.4999999", "0.5"])"), "sum to");
  EXPECT_REFUSED(with_row("[0.49999, 0.5]"), "sum to");
  EXPECT_REFUSED(with_row("{}"), "sum to 0");
}

TEST(ModelFile, NamesThePlaceAndTheCause) {
  EXPECT_REFUSED(with_row("[1.5, -0.5]"), "model, transitions[1][1]: the probability -1/2 of state 1 is negative");
  EXPECT_REFUSED(with_row("[1]"), "transitions[1][1]: expected 2 entries, one per state, but found 1");
  EXPECT_REFUSED(with_row("[NaN, 1]"), R"(transitions[1][1][0]: "NaN" is not a number)");
  EXPECT_REFUSED(with_row("[-Infinity, 1]"), "is not a number");
  EXPECT_REFUSED(with_row("[1e999999999, 1]"), "past the limit");
  EXPECT_REFUSED(with_row("[1e-999999999, 1]"), "past the limit");
  EXPECT_REFUSED(with_row("[null, 1]"), "expected a number, but found null");
  EXPECT_REFUSED(with_row("[0.9, 0.1,]"), "not JSON");
  EXPECT_REFUSED(with_row(R"({"1": 1, "1": 0})"), "transitions[1][1]: the key \"1\" appears twice");
  EXPECT_REFUSED(with_row(R"({"1": 0.5, "01": 0.5})"), "two keys both mean 1");
  EXPECT_REFUSED(with_row(R"({"2": 1})"), R"(transitions[1][1]["2"]: "2" is outside the range 0 to 1)");
  EXPECT_REFUSED(with_row(std::string(100, '[')), "nesting");
  EXPECT_REFUSED(model(with("rewards", "reward")), R"(unknown key "reward"; the nearest known one is "rewards")");
  EXPECT_REFUSED(model(with("[\"1\", \"0\"]", "[1]")), "rewards: state 1, action 1 has a row but no reward");
  EXPECT_REFUSED(model(with("mdp/1", "mdp/2")), "unknown format");
  EXPECT_REFUSED(model(with("\"fedq-mdp/1\"", "1")), "expected a string");
  EXPECT_REFUSED(model(with("\"horizon\": 2", R"("horizon": 2, "discount": 0.5)")), "not both");
  EXPECT_REFUSED(model(with("\"horizon\": 2", "\"discount\": 1")), "the discount 1 is not in [0, 1)");
  EXPECT_REFUSED(model(with("\"horizon\": 2", "\"horizon\": 0")), "horizon: 0 is outside");
  EXPECT_REFUSED(model(R"({"horizon": 1, "rewards": [0], "transitions": [1]})"), "found 1 axes");
  EXPECT_REFUSED(model(R"({"horizon": 1, "rewards": []})"), "empty");
  EXPECT_REFUSED(model(R"({"horizon": 1, "rewards": 0})"), "expected a list");
  EXPECT_REFUSED(model(R"({"horizon": 1, "rewards": [[0]]})"), "\"transitions\" is missing");
  EXPECT_REFUSED(model(clean.substr(0, 70)), "cut off");
  EXPECT_REFUSED(model(clean + std::string(1, '\0') + "x"), "zero bytes");
  EXPECT_REFUSED(parse_mdp("[]", "model"), "expected an object");
  EXPECT_REFUSED(load_mdp("."), "cannot be read");
}

TEST(ModelFile, NeverGuessesAxes) {
  const std::string toolbox = R"({"horizon": 2, "axes": "action,state,next", "rewards": [[0, "1/4"], [1, 0]],
      "transitions": [[[0.5, 0.5], [0, 1]], [[1, 0], [0.9, 0.1]]]})";
  EXPECT_EQ(model(toolbox), model(clean));
  EXPECT_NE(model(boost::replace_first_copy(toolbox, R"("axes": "action,state,next",)", "")), model(clean));
  EXPECT_REFUSED(model(boost::replace_first_copy(toolbox, "action,state", "next,state")), "the axes must be");
  EXPECT_REFUSED(model(R"({"horizon": 1, "axes": "action,state,next", "rewards": [[[0]]], "transitions": [[[1]]]})"),
                 "rewards must be [state][action]");
}

TEST(ModelFile, AppliesTheOptions) {
  EXPECT_EQ(model(clean, {.horizon = 7}).shape.horizon, 7);
  EXPECT_EQ(model(clean, {.initial = 1}).initial, (Law<Rational>{{1, 1}}));
  EXPECT_THAT(model(with("\"1\"", "-1"), {.rescale_rewards = true}).rewards, ElementsAre(q("4/5"), 1, 0, q("4/5")));
  EXPECT_REFUSED(require_unit_rewards(model(with("\"1\"", "-1"))),
                 "reward -1 at step 0, state 1, action 0 is outside [0, 1]");
  EXPECT_REFUSED(model(clean, {.initial = 2}), "`initial` 2");
  EXPECT_REFUSED(model(clean, {.horizon = 1, .discount = 0}), "not both");
  EXPECT_REFUSED(model(lottery, {.horizon = 3}), "its horizon can only be 2");
  EXPECT_REFUSED(model(boost::replace_first_copy(lottery, "\"horizon\": 2", "\"horizon\": 3")), "one per step");
  EXPECT_REFUSED(model(R"({"discount": 0, "rewards": [[0]], "transitions": [[[[1]]]]})"), "step axis");
  EXPECT_REFUSED(model(clean, {.discount = 0}), "needs an episodic model");
  EXPECT_REFUSED(discounted(any_model(clean)), "needs a discounted model");
  std::istringstream input(clean);
  EXPECT_EQ(episodic(load_mdp("-", {}, input).mdp), model(clean));
}

TEST(Gymnasium, AveragesRewardsMergesStatesAndObeysTheFlag) {
  const std::string table =
      R"({"0": {"0": [[0.33333333333333337, 0, 0, false], [0.3333333333333333, 0, 3, false], [0.33333333333333337, 1, 0, false]]},
                                "1": {"0": [[1.0, 0, -1, true]]}})";
  const LoadedMdp loaded = parse_mdp(table, "table", {.horizon = 3, .initial = Starts()});
  const EpisodicMdp mdp = episodic(loaded.mdp);
  EXPECT_THAT(mdp.rewards, ElementsAre(1, -1, 0));
  EXPECT_EQ(mdp.transitions, (std::vector<Law<Rational>>{{{0, q("2/3")}, {1, q("1/3")}}, {{2, 1}}, {{2, 1}}}));
  EXPECT_EQ(mdp.initial, uniform_law(2));
  EXPECT_THAT(loaded.notes, ElementsAre(HasSubstr("added state 2"), HasSubstr("count by their mean")));
  EXPECT_REFUSED(model(table), "give `horizon` H or `discount` G");
}

TEST(Gymnasium, NeverGuessesAStartLaw) {
  const std::string table =
      R"({"0": {"0": [[1, 1, 0, false]]}, "1": {"0": [[1, 2, 0, false]]}, "2": {"0": [[1, 0, 1, true]]}})";
  EXPECT_REFUSED(model(table, {.horizon = 1}), "initial_state_distrib");
  const EpisodicMdp lawless = model(table, {.horizon = 2, .needs_start_law = false});
  EXPECT_THAT(solve(lawless).v, ElementsAre(0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0));
  EXPECT_REFUSED(to_json(lawless), "no start law");
  EXPECT_REFUSED(optimal_support(lawless, solve(lawless)), "no start law");
  EXPECT_EQ(model(table, {.horizon = 1, .initial = Starts({2, 0})}).initial,
            (Law<Rational>{{0, q("1/2")}, {2, q("1/2")}}));
  EXPECT_REFUSED(model(table, {.horizon = 1, .initial = Starts({2, 2})}), "twice");
  EXPECT_REFUSED(model(table, {.horizon = 1, .initial = 3}), "states 0 to 2");
  const std::string whole = R"({"horizon": 1, "initial_state_distrib": [0.0, 0.25, 0.75], "P": )" + table + "}";
  EXPECT_EQ(solve(model(whole)).value, q("3/4"));
  EXPECT_EQ(solve(model(whole, {.initial = 2})).value, 1);
  EXPECT_REFUSED(model(R"({"P": {}})"), "no state");
}

TEST(ModelFile, ReadsTheSameWhereTheDecimalPointIsAComma) {
  const std::string folder = ::testing::TempDir() + "fedq-locale-" + std::to_string(getpid());
  ASSERT_EQ(std::system(("mkdir -p " + folder + " && localedef -i de_DE -f ISO-8859-1 " + folder + "/comma").c_str()),
            0);
  setenv("LOCPATH", folder.c_str(), 1);
  ASSERT_NE(std::setlocale(LC_NUMERIC, "comma"), nullptr);
  const std::string read = refusal([] { EXPECT_EQ(reward("0.25"), q("1/4")); });
  std::setlocale(LC_NUMERIC, "C");
  std::filesystem::remove_all(folder);
  EXPECT_EQ(read, "accepted");
}

TEST(Gymnasium, OrdersStatesByNumberWhenKeysAreSortedAsText) {
  std::string table = "{";
  for (const int state : {0, 1, 10, 2, 3, 4, 5, 6, 7, 8, 9})
    table += fmt::format(R"("{0}": {{"0": [[1, {0}.0, {0}, 0]]}},)", state);
  table.back() = '}';
  EXPECT_THAT(model(table, {.horizon = 1, .initial = 0}).rewards, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
}

TEST(Gymnasium, RefusesBrokenTables) {
  const ModelOptions options{.horizon = 1};
  EXPECT_REFUSED(model(R"({"0": {"0": [[1, 0, 0, false]]}, "1": {}})", options), "state 1 has no action");
  EXPECT_REFUSED(model(R"({"0": {"0": [[1, 0, 0]]}})", options), "expected 4 entries");
  EXPECT_REFUSED(model(R"({"0": {"0": [[1, 1, 0, false]]}})", options), "outside the range 0 to 0");
  EXPECT_REFUSED(model(R"({"0": {"0": [[1, 0, 0, false]]}, "2": {"0": []}})", options), "outside the range 0 to 1");
}

}  // namespace
}  // namespace fedq::test
