#include <boost/algorithm/string/replace.hpp>

#include "fedq/episodic/tracing.hpp"
#include "fedq/robust/simulation.hpp"
#include "fedq/testing/matchers.hpp"
#include "support/common.hpp"
#include "support/outsider.hpp"

namespace fedq::test {
namespace {

using testing::Conforms;
using testing::verify_text;

template <class Number>
std::string simulated(const std::string& name, const Settings& settings, Sampling sampling = Sampling::leap,
                      const Schedule& schedule = {}) {
  const EpisodicMdp mdp = model(name);
  const Simulation<Number> simulation(mdp, settings, sampling, schedule);
  std::string text;
  write_trace(mdp, simulation, 0, 0, [&](std::string_view more) { text += more; });
  return text;
}

TEST(Trace, OfOurOwnRunsVerify) {
  for (const std::string_view algorithm : {Algorithm::fedq_hoeffding, Algorithm::fedq_bernstein}) {
    EXPECT_THAT(verify_text(simulated<double>("random:H=3,S=3,A=2,seed=1",
                                              {.algorithm = algorithm, .agents = 4, .episodes = limits::episodes})),
                Conforms());
    EXPECT_THAT(verify_text(simulated<double>("grid:H=3,N=2", {.algorithm = algorithm, .agents = 2, .episodes = 30'000},
                                              Sampling::step)),
                Conforms());
    EXPECT_THAT(
        verify_text(simulated<Rational>(lottery, {.algorithm = algorithm, .agents = 2, .episodes = 3000}), q("1e-18")),
        Conforms());
  }
  EXPECT_THAT(
      verify_text(simulated<double>(lottery, {.agents = 2, .episodes = 9000}, Sampling::step, {.speeds = {1, 5}})),
      Conforms());
  EXPECT_THAT(verify_text(simulated<double>(lottery, {.algorithm = Algorithm::ucb_bernstein})), Conforms());
  for (const std::string_view attack : robust::attack_names) {
    const robust::Simulation<double> simulation(
        discounted_model("forest", q("1/2")),
        {.agents = 8, .samples = limits::episodes, .byzantine = 3, .attack = robust::make_attack(attack)});
    std::string text;
    simulation.write_trace(Random(0), [&](std::string_view more) { text += more; });
    EXPECT_THAT(verify_text(text), Conforms()) << attack;
  }
}

TEST(Trace, OfAVariantDoesNotClaimToBeThePapers) {
  EXPECT_THAT(simulated<double>(lottery, {.episodes = 1, .variant = {.trigger = [](const Situation&) { return 1; }}}),
              HasSubstr(R"("algorithm":"variant")"));
}

TEST(Trace, ReadsTheSameHoweverItWasSaved) {
  for (const bool counts : {false, true}) {
    Lines lines = Outsider{.rounds = 30, .counts = counts}.trace();
    const std::string clean = text_of(lines);
    lines[0].update({{"agents", 3.0}, {"rounds", 3e1}, {"comment", std::string(200'000, 'x')}, {"delta", "1/10"}});
    for (Json& line : std::span(lines).subspan(1)) {
      line["extra"] = {{"loss", {1, nullptr}}};
      for (const char* key : {"policy", "counts", "episodes"}) {
        if (!line.contains(key)) continue;
        Json entries = line[key].flatten();
        for (Json& entry : entries) entry = entry.get<double>();
        line[key] = entries.unflatten();
      }
    }
    for (const std::string& saved :
         {"\xEF\xBB\xBF" + clean, boost::replace_all_copy(clean, "\n", "\r\n"),
          "\n" + boost::replace_all_copy(clean, "\n", "\n \r\n"), clean.substr(0, clean.size() - 1), text_of(lines)}) {
      EXPECT_EQ(describe(verify_text(saved)), describe(verify_text(clean)));
    }
  }
}

std::string refusal_of(const Lines& lines, const std::string& pointer, const Json& value) {
  Json all = lines;
  if (value.is_discarded()) {
    all = all.patch({{{"op", "remove"}, {"path", pointer}}});
  } else {
    all[Json::json_pointer(pointer)] = value;
  }
  return refusal([&] { verify_text(text_of(all)); });
}

const Json gone = Json::value_t::discarded;

TEST(Trace, IsRefusedWithTheLineThePathAndTheCause) {
  const Lines lines = Outsider{.rounds = 3}.trace();
  for (const auto& [pointer, value, message] : std::vector<std::tuple<std::string, Json, std::string>>{
           {"/2/Q", 1, R"(trace, line 3: unknown key "Q"; the nearest known one is "q")"},
           {"/0/iot", 1, "\"iota\""},
           {"/0/format", gone, "a trace starts with"},
           {"/0/format", "fedq-trace/2", "the one this release reads"},
           {"/0/c", -1, "line 1, c: -1 is outside"},
           {"/0/delta", 1, "delta is not in"},
           {"/0/agents", 1e9, "outside the range"},
           {"/0/algorithm", "ucb-hoeffding", "one agent"},
           {"/0/rounds", 4, "promises 4 rounds, but only 3"},
           {"/0/rounds", 2, "promises 2 rounds, but more"},
           {"/0/mdp/horizon", gone, "needs \"horizon\" or"},
           {"/0/mdp/0", 1, "initial_state_distrib"},
           {"/0/mdp", Json::parse(to_json(discounted_model("forest", 0))), "needs a model with \"horizon\""},
           {"/1/policy/0/0", 2, "line 2, policy[0][0]: 2 is outside the range 0 to 1"},
           {"/1/policy/0/0", 0.5, "not a whole number"},
           {"/1/episodes", gone, "exactly one of"},
           {"/1/counts", 1, "exactly one of"},
           {"/1/episodes/0", gone, "expected 3 entries, one per agent"},
           {"/1/episodes/0/0", {0}, "episodes[0][0]: expected 2 entries"},
           {"/1/q/1/1", {0}, "q[1][1]: expected 2 entries, one per action"},
           {"/1/q/0/0/0", "none", "is not a number"}}) {
    EXPECT_THAT(refusal_of(lines, pointer, value), HasSubstr(message));
  }
  const std::string text = text_of(lines);
  EXPECT_REFUSED(verify_text(text.substr(0, text.size() - 20)), "line 4");
  EXPECT_REFUSED(verify_text(text.substr(0, text.size() - 2)), "cut off");
  EXPECT_REFUSED(verify_text(text_of({lines[0]})), "no round");
  EXPECT_REFUSED(verify_text("\n"), "empty");
  EXPECT_REFUSED(verify_text(lines[0].dump(2)), "line 1");
  EXPECT_REFUSED(trace::Reader("no/such/trace"), "cannot be opened");
}

TEST(Trace, IsRefusedBeforeItsCountsOverflow) {
  Lines lines = Outsider{.rounds = 3, .counts = true}.trace();
  EXPECT_THAT(refusal_of(lines, "/1/counts/0/0/0", {4e18, 4e18}), HasSubstr("past the limit"));
  EXPECT_THAT(refusal_of(lines, "/1/counts/0/0/0", {-1, 0}), HasSubstr("outside the range"));
  lines[1]["counts"][0][0][0] = {3e18, 0};
  EXPECT_THAT(refusal_of(lines, "/2/counts/0/0/0", {3e18, 0}), HasSubstr("line 3: the trace is past the limit"));
}

TEST(Trace, OfRobustFedQIsRefusedLikewise) {
  const Lines lines = RobustOutsider{.epochs = 2}.trace();
  for (const auto& [pointer, value, message] : std::vector<std::tuple<std::string, Json, std::string>>{
           {"/0/buckets/0/0", 1, "agent 1 is listed twice"},
           {"/0/buckets/0/0", gone, "agent 0 is in no bucket"},
           {"/0/buckets/3", Json::array(), "empty"},
           {"/0/mdp", Json::parse(lottery), "needs a model with \"discount\""},
           {"/0/q0", {{0, 0}}, "q0: expected 3 entries"},
           {"/0/algorithm", "robust-fedq", "\"robust-fed-q\""},
           {"/1/q", gone, "\"q\" is missing"},
           {"/1/counts/3/0/0", {0, 0, 0}, "no sample"},
           {"/1/counts/3/1/0", {0, 0, 0}, "no sample"},
           {"/1/messages/0/0/0", "none", "is not a number"},
           {"/0/q0", 0, "accepted"}}) {
    EXPECT_THAT(refusal_of(lines, pointer, value), HasSubstr(message));
  }
  Lines commented = lines;
  commented[1]["comment"] = R"(a \" NaN " in a string)";
  EXPECT_THAT(verify_text(boost::replace_first_copy(text_of(commented), "-10000.0", "NaN")), Conforms());
}

}  // namespace
}  // namespace fedq::test
