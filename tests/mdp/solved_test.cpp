#include "fedq/mdp/solved.hpp"

#include <regex>

#include "fedq/episodic/exhaustive.hpp"
#include "fedq/mdp/evaluate.hpp"
#include "io/json.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

/// The shares that `work` reports.
std::vector<double> shares_of(const std::function<void(const Progress&)>& work) {
  std::vector<double> shares;
  work([&](Count done, Count all) { shares.push_back(static_cast<double>(done) / static_cast<double>(all)); });
  return shares;
}

TEST(Solved, ShowsProgress) {
  const auto shares = shares_of([](const Progress& show) { solve_whole(any_model("riverswim:S=3,H=9"), show); });
  ASSERT_GT(shares.size(), 9);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);
  EXPECT_FALSE(
      shares_of([](const Progress& show) { solve_whole(discounted_model("forest", q("1/2")), show); }).empty());
  const auto enumerated =
      shares_of([](const Progress& show) { exact_law(model("random:H=2,S=2,A=2"), {.episodes = 3}, show); });
  EXPECT_THAT(enumerated, AllOf(Not(::testing::IsEmpty()), ::testing::Each(::testing::Le(1))));
}

TEST(Solved, RowsInWordsAndWiderOnesGiveThePlainSums) {
  // One denominator is past a word, and two others have a common one that is.
  const std::string wide = R"({"horizon": 4, "initial": [1, 0, 0, 0], "rewards": [0, 1, "1/3", "1/7"], "transitions": [
      [["1e-30", "0.499999999999999999999999999999", "1/2", 0]],
      [["1/9999999998", "4999999998/9999999998", "1/19999999966", "4999999991/9999999983"]],
      [["1/3", "1/6", "1/4", "1/4"]], [[0, 0, 0, 1]]]})";
  for (const std::string& name : {wide, std::string("random:H=4,S=5,A=3")}) {
    const EpisodicMdp mdp = model(name);
    const auto [solution, support] = solve_whole(mdp);
    EXPECT_EQ(solution.v, policy_values<Rational>(mdp, solution.policy));
    EXPECT_EQ(support.value().occupancy, occupancy<Rational>(mdp, solution.policy));
  }
  const Rational most = std::numeric_limits<unsigned long>::max();
  EXPECT_EQ(total_probability({{0, most}, {1, most}}), 2 * most);
  EXPECT_EQ(total_probability({{0, most}, {1, q("1/2")}}), most + q("1/2"));
  EXPECT_EQ(total_probability({{0, -1}, {1, q("1/2")}}), q("-1/2"));
}

TEST(Solved, TheHorizonThatARefusalNamesFits) {
  const std::string message = refusal([] { solve(model("riverswim:S=500,H=10000")); });
  std::smatch found;
  ASSERT_TRUE(std::regex_search(message, found, std::regex("such as ([0-9]+)"))) << message;
  EXPECT_THAT(solution_gigabytes(model("riverswim:S=500,H=" + found.str(1))),
              AllOf(::testing::Le(limits::solution_gigabytes), ::testing::Gt(0.9 * limits::solution_gigabytes)));
}

TEST(ShortNumbers, ReadAsLongOnesDo) {
  for (const std::string text :
       {"0", "-0", "007", "0/5", "-6/4", "1.", "-0.250", "9999999999999999999", "18446744073709551616",
        "0.000000000000000001", "0.0000000000000000001", "1/18446744073709551617"})
    EXPECT_EQ(q(text), q(text + ' ')) << text;  // a space takes it to the general reader
  for (const char* text : {"1/0", "1/", "-", "1.5.5", "--1"}) EXPECT_THROW(q(text), InputError) << text;
}

std::string described(json::Value value) {
  std::string text = fmt::format("({} {} {}", static_cast<int>(value.kind()), value.size(), value.nearest_double());
  if (value.kind() == json::Kind::string) text += value.string();
  if (value.kind() == json::Kind::boolean) text += value.boolean() ? "yes" : "no";
  if (value.is_bare_number()) text += ' ' + to_text(value.rational());
  for (const json::Value entry : value)
    text += (value.kind() == json::Kind::object ? std::string(entry.key()) : "") + described(entry);
  return text + ')';
}

TEST(PlainJson, IsReadAsTheFullParserReadsIt) {
  const std::string whole =
      "{\"a\": [0,-0,-12,0.50,1e3,-1E-2,2e+1,1e-999,\ttrue,false,null,\"x y\",[],{}],\r\n\"b\":{\"c\":9}}";
  const auto read = [](const std::string& text) {
    json::Document document;
    try {
      return described(document.parse(text, "text"));
    } catch (const InputError&) {
      return std::string("refused");
    }
  };
  const std::string mark = "\xEF\xBB\xBF";  // which only the full parser skips
  std::string plain = whole;
  plain.erase(plain.find("1e-999,"), 7);
  EXPECT_EQ(read(whole), read(mark + whole));
  EXPECT_NE(read(plain), "refused");
  for (std::size_t at = 0; at <= plain.size(); ++at) {
    EXPECT_EQ(read(plain.substr(0, at)), read(mark + plain.substr(0, at)));
    for (const char* put :
         {"", "0", "-", ".", "e", "\"", "\\", ",", ":", "]", "}", "[", " ", "\n", "\x80", "99999999999999999999"}) {
      const std::string text = std::string(plain).replace(at, 1, put);
      EXPECT_EQ(read(text), read(mark + text)) << text;
    }
  }
}

}  // namespace
}  // namespace fedq::test
