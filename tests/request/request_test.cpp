#include <gmock/gmock.h>

#include <sstream>

#include "fedq/catalogue/papers.hpp"
#include "fedq/request/check.hpp"
#include "fedq/request/runs.hpp"
#include "fedq/request/verify.hpp"

// What the program cannot reach: the objects that another front end hands over.
namespace fedq::request {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr const char* tiny_family = "random:H=2,S=2,A=2,seed=1";

Request request_on(const std::string& source, std::map<std::string, std::string, std::less<>> values = {}) {
  return {.settings = {std::move(values)}, .model = load_mdp(source)};
}

std::string json_of(const Request& request) { return simulate(request, papers(), reports::Wording::json).results; }

OwnLearner bernstein_as_own() {
  return {"a stand-in", [](const std::string&) { return Algorithm(Algorithm::fedq_bernstein); }};
}

robust::Attack seven() {
  return {"seven", [](const auto&, auto messages) {
            for (auto& message : messages) message = {7};
          }};
}

TEST(Request, AModelObjectPlaysAsItsNameDoes) {
  const Request named{.settings = {{{"horizon", "3"}}}, .words = {"riverswim:S=3,H=2"}};
  const std::string changed = json_of(request_on("riverswim:S=3,H=2", named.settings.values));
  EXPECT_THAT(json_of(named), ::testing::StartsWith(changed.substr(0, changed.find("notes"))));
  const Settings over{{{"over", "horizon=2,3"}, {"episodes", "100"}}};
  EXPECT_EQ(to_csv(sweep(request_on("riverswim:S=3,H=2", over.values)).sweep),
            to_csv(sweep({.settings = over, .words = named.words}).sweep));
}

TEST(Request, RefusalsNameSettings) {
  const auto refuses = [](const Request& request, const char* words) {
    EXPECT_THAT([&] { json_of(request); }, ThrowsMessage<InputError>(HasSubstr(words)));
  };
  refuses(request_on(tiny_family, {{"max_rounds", "0"}}), "`max_rounds`: ");
  refuses(request_on(tiny_family, {{"search", ""}}), "simulate has no setting");
  Request request = request_on(tiny_family);
  request.attack = seven();
  refuses(request, "an attack of your own");
  request.settings.set(setting::attack_size, "1");
  refuses(request, "`attack_size` does not apply");
  request = request_on("riverswim:S=3,H=2", {{"discount", "1/2"}});
  request.learner = bernstein_as_own();
  refuses(request, "a learner of your own needs an episodic model");
  request.settings.set(setting::timeout, "1");
  refuses(request, "not a program");
  request = request_on(tiny_family);
  std::get<EpisodicMdp>(request.model.value().mdp).initial.clear();
  refuses(request, "no start law");
}

TEST(Request, OwnObjectsTakeThePlaceOfNames) {
  Request request = request_on(tiny_family);
  request.learner = bernstein_as_own();
  EXPECT_THAT(json_of(request), ::testing::AllOf(HasSubstr("fedq-bernstein"), HasSubstr("the learner is a stand-in")));

  Request own = request_on("riverswim:S=3,H=2", {{"discount", "1/2"}, {"byzantine", "1"}});
  Request named = own;
  own.attack = seven();
  own.aggregator = robust::Aggregator::mean;
  named.settings.values.insert({{"attack", "huge"}, {"attack_size", "7"}, {"aggregator", "mean"}});
  std::string expected = json_of(named);
  EXPECT_EQ(json_of(own), expected.replace(expected.find("huge"), 4, "seven"));
}

TEST(Request, TheLastTablesAreTheSameWithATraceAndItConforms) {
  for (const Request& request : {request_on(tiny_family), request_on("riverswim:S=3,H=2", {{"discount", "1/2"}})}) {
    std::vector<std::vector<double>> seen;
    reports::Logs logs{
        .tables = [&](Count, const Shape& shape, const std::vector<double>& q, const std::vector<double>& v) {
          EXPECT_EQ(q.size(), v.size() * shape.actions);
          seen.push_back(q);
        }};
    simulate(request, papers(), reports::Wording::json, logs);
    std::stringstream lines;
    logs.trace = [&](std::string_view text) { lines << text; };
    simulate(request, papers(), reports::Wording::json, logs);
    ASSERT_EQ(seen.size(), 2);
    EXPECT_EQ(seen[0], seen[1]);
    EXPECT_TRUE(verify({.words = {"lines"}}, &lines).is_acceptable);
  }
}

TEST(Request, AReplayIsARequestThatFindsTheSameFault) {
  Request request = request_on(tiny_family, {{"episodes", "20"}, {"paths", "1"}});
  request.claims = {
      {.id = "never",
       .source = "a test",
       .statement = "1 <= 0",
       .body = claims::OnPaths{.check = [](const claims::Path&, claims::Judge& judge) { judge.at_most(1, 0); }}}};
  const Checked checked = check(request, papers());
  ASSERT_EQ(checked.report.results.size(), 1);
  const claims::Result& result = checked.report.results.front();
  const Replay replay = replay_of(result.claim, result.counterexample.value(), request).value();
  request.settings = {{replay.settings.begin(), replay.settings.end()}};
  request.model = parse_mdp(replay.model, "the witness");
  EXPECT_EQ(check(request, papers()).report.results.front().verdict, claims::Verdict::refuted);

  request.settings = {{{"trace", "run.jsonl"}}};
  EXPECT_THAT([&] { check(request, papers()); }, ThrowsMessage<InputError>(HasSubstr("does not apply to a trace")));
  request.model.reset();
  EXPECT_THAT([&] { check(request, papers()); }, ThrowsMessage<InputError>(HasSubstr("at least one file")));
}

}  // namespace
}  // namespace fedq::request
