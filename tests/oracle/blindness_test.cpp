#include <set>

#include "verified.hpp"

namespace fedq::test {
namespace {

using ::testing::IsEmpty;

/// Holds `blind_to` of honest runs against the learners that have the slips.
struct Audit {
  std::set<std::string> exposed;
  int listed = 0;

  void add(const Lines& honest, const Rational& tolerance, const std::function<Lines(const std::string&)>& slipped) {
    const oracle::Verification result = verify(honest, tolerance);
    ASSERT_THAT(result.divergences, IsEmpty()) << describe(result);
    for (const oracle::KnownSlip& slip : oracle::known_slips(honest.front()["algorithm"].get<std::string>())) {
      listed += is_blind(result, slip.id) ? 1 : 0;
      if (is_blind(result, slip.id) || needs_rewards(slip.id)) continue;
      exposed.insert(slip.id);
      const oracle::Verification faulty = verify(slipped(slip.id), tolerance);
      if (slip.id == "idle-agent") {  // which the paper allows
        EXPECT_TRUE(is_blind(faulty, slip.id));
        EXPECT_THAT(describe(faulty), HasSubstr("never played"));
      } else {
        EXPECT_EQ(faulty.verdict, oracle::Verdict::diverges) << slip.id;
      }
    }
  }

  [[nodiscard]] std::vector<std::string> never_exposed(std::string_view algorithm) const {
    std::vector<std::string> ids;
    for (const oracle::KnownSlip& slip : oracle::known_slips(algorithm)) {
      if (!exposed.contains(slip.id) && !needs_rewards(slip.id)) ids.push_back(slip.id);
    }
    return ids;
  }
};

void add_run(Audit& audit, const Outsider& honest, const Rational& tolerance = oracle::default_tolerance()) {
  audit.add(honest.trace(), tolerance, [&](const std::string& id) {
    Outsider faulty = honest;
    faulty.slip = id;
    return faulty.trace();
  });
}

/// The second arm pays a little more, so it leads by that much whenever both have had as many visits.
const std::string near_tie = R"({"horizon": 1, "rewards": [[0.25, 0.2500001]], "transitions": [[[1], [1]]]})";

class BlindTo : public ::testing::TestWithParam<std::string> {};

TEST_P(BlindTo, ClearsOnlySlipsThatWouldHaveBeenReported) {
  const std::array<std::string, 5> models{"random:H=2,S=2,A=2,seed=1", "random:H=3,S=3,A=2,seed=2",
                                          "random:H=1,S=2,A=3", "riverswim:H=2,S=3", lottery};
  const std::string& algorithm = GetParam();
  const bool ucb = algorithm.starts_with("ucb");
  Audit audit;
  for (int i = 0; i < 40; ++i) {
    SCOPED_TRACE(i);
    const auto bit = [mixed = (i + 1) * 2654435761U](int n) { return (mixed >> (20 + n) & 1) == 1; };
    add_run(audit,
            {.model = models.at(i % 5),
             .algorithm = algorithm,
             .agents = ucb ? 1 : 1 + i % 3,
             .c = std::array{0.25, 1.0, 4.0}.at(i / 3 % 3),
             .iota = bit(0) ? 1 : 0.0078125,
             .rounds = std::array{1, 2, 3, 6, 12, 24, 48}.at(i % 7),
             .most_episodes = 150,
             .seed = static_cast<std::uint64_t>(i),
             .uneven = bit(1),
             .counts = bit(2),
             .logs_v = bit(3),
             .q_every = bit(4) && bit(5) ? 3 : 1},
            bit(6) && bit(7) ? q("1e-4") : oracle::default_tolerance());
  }
  add_run(audit, {.model = near_tie, .algorithm = algorithm, .agents = 1, .rounds = 6});
  add_run(audit, {.model = R"({"horizon": 2, "rewards": [[0], [1]], "transitions": [[[0.5, 0.5]], [[0.01, 0.99]]]})",
                  .algorithm = algorithm,
                  .agents = ucb ? 1 : 3,
                  .rounds = ucb ? 400 : 45,
                  .most_episodes = 400});
  if (!ucb) {
    add_run(audit, {.algorithm = algorithm, .agents = 12, .rounds = 4});
    add_run(audit,
            {.model = "random:H=1,S=1,A=1", .algorithm = algorithm, .agents = 49, .rounds = 8, .most_episodes = 16});
  }
  EXPECT_GT(audit.listed, 100);
  EXPECT_THAT(audit.never_exposed(algorithm), ElementsAre("counts-16-bits", "counts-float32", "counts-32-bits"));
}

INSTANTIATE_TEST_SUITE_P(Oracle, BlindTo,
                         ::testing::Values("fedq-hoeffding", "fedq-bernstein", "ucb-hoeffding", "ucb-bernstein"));

TEST(Oracle, ClearsOnlyRobustSlipsThatWouldHaveBeenReported) {
  using enum RobustFault;
  const std::map<std::string, RobustFault> faults{{"shared-stream", shared_stream},
                                                  {"kernel-transposed", transposed},
                                                  {"no-discount", no_discount},
                                                  {"least-next-q", least_q},
                                                  {"difference-sent", difference_sent},
                                                  {"message-relaxed", message_relaxed},
                                                  {"table-after-epoch", table_after_epoch},
                                                  {"plain-mean", plain_mean},
                                                  {"no-buckets", no_buckets},
                                                  {"bucket-above-median", bucket_above_median},
                                                  {"nan-spreads", nan_spreads},
                                                  {"alpha-swapped", alpha_swapped},
                                                  {"no-relaxation", no_relaxation}};
  Audit audit;
  for (int i = 0; i < 24; ++i) {
    SCOPED_TRACE(i);
    const RobustOutsider honest{.buckets = std::array{3, 4, 9}.at(i % 3),
                                .byzantine = i % 4 == 0 ? 0 : 1,
                                .attack = i % 4 == 1 ? Json("nan") : Json(-1e4),
                                .epochs = std::array{1, 2, 3, 5, 12}.at(i % 5),
                                .seed = static_cast<std::uint64_t>(i),
                                .logs_counts = i % 7 > 1};
    audit.add(honest.trace(), i % 8 == 7 ? q("1e-2") : oracle::default_tolerance(), [&](const std::string& id) {
      RobustOutsider faulty = honest;
      faulty.fault = faults.at(id);
      return faulty.trace();
    });
  }
  EXPECT_GT(audit.listed, 24);
  EXPECT_THAT(audit.never_exposed(robust_name), IsEmpty());
}

/// One arm that pays 1/2, with H = M = iota = 1 and c = 2. It makes `rounds` of that many visits, and holds N as `held`
/// does from the last on.
Lines one_arm(int rounds, Count (*held)(Count)) {
  Lines lines = vector_called("hoeffding-large-counts");
  lines.resize(rounds + 1);
  lines.front().erase("rounds");
  if (held == nullptr) return lines;
  const auto visits = [&](int round) { return flat(lines[round]["counts"][0][0][0].front()).front(); };
  double before = 0;
  for (int round = 1; round < rounds; ++round) before += visits(round);
  double estimate = flat(lines[rounds - 1]["q"]).front();
  const Count first = held(static_cast<Count>(before));
  for (Count t = first + 1, last = first + static_cast<Count>(visits(rounds)); t <= last && !std::isnan(estimate); ++t)
    estimate += 2 / static_cast<double>(t + 1) * (0.5 + 2 / std::sqrt(static_cast<double>(t)) - estimate);
  lines.back()["q"] = Json::array({Json::array({Json::array({estimate})})});
  lines.back().erase("v");
  return lines;
}

TEST(Oracle, ClearsAnOverflowInTheRoundThatWouldReportIt) {
  using Held = Count (*)(Count);
  for (const auto& [id, held, hint] :
       {std::tuple<std::string, Held, std::string>{"counts-16-bits", [](Count n) { return n % 65536; }, "2^16"},
        {"counts-float32", [](Count n) { return std::min<Count>(n, 16'777'216); }, "2^24"},
        {"counts-32-bits", [](Count n) { return n - 4'294'967'296; }, "overflow"}}) {
    int rounds = 20;
    while (is_blind(verify(one_arm(rounds, nullptr)), id)) ++rounds;
    const oracle::Verification faulty = verify(one_arm(rounds, held));
    ASSERT_THAT(faulty, Diverges(Rule::update, rounds)) << id;
    EXPECT_THAT(faulty.divergences.front().hint, HasSubstr(hint));
    if (id != "counts-32-bits") {  // whose rounds are too long to redo visit by visit
      EXPECT_THAT(verify(one_arm(rounds - 1, held)), Conforms()) << id;
    }
  }
}

/// The trace of a rival that has the slip, as far as the first round that it changes.
Lines slip_in_rival(Lines lines, const std::string& id) {
  const Shape shape = model(lines.front()["mdp"].dump()).shape;
  const Lines honest = lines;
  for (std::size_t round = 1; round < lines.size(); ++round) {
    const auto row = [&](std::size_t line, int h, int s) {
      return line == 0 ? std::vector<double>(shape.actions, shape.horizon) : flat(honest[line]["q"][h][s]);
    };
    for (int cell = 0; cell < shape.cells(); ++cell) {
      const int h = cell / shape.states;
      const int s = cell % shape.states;
      Json& action = lines[round]["policy"][h][s];
      if (id == "v-stale") lines[round]["v"][h][s] = std::ranges::max(row(round - 1, h, s));
      if (id == "v-of-played-action") lines[round]["v"][h][s] = row(round, h, s).at(action);
      const std::vector<double> used = row(id == "policy-one-round-late" && round > 1 ? round - 2 : round - 1, h, s);
      if (id.starts_with("policy-"))
        action =
            (id == "policy-least-q" ? std::ranges::min_element(used) : std::ranges::max_element(used)) - used.begin();
    }
    for (Json& episodes : lines[round]["episodes"]) {
      if (id == "threshold-passed") episodes.push_back(Json(episodes.back()));
      if (id == "round-every-episode") episodes.erase(episodes.begin() + 1, episodes.end());
    }
  }
  return lines;
}

TEST(Oracle, ClearsOnlySlipsOfRivalsThatWouldHaveBeenReported) {
  std::set<std::string> cleared;
  for (const char* name : {"advantage-stages", "fed-ucbvi-doubling"}) {
    Lines lines = vector_called(name);
    lines.front().erase("rounds");
    for (; lines.size() > 1; lines.resize(lines.size() / 2)) {
      const oracle::Verification result = verify(lines);
      for (const auto& [id, rule] : {std::pair{"v-stale", Rule::value},
                                     {"v-of-played-action", Rule::value},
                                     {"policy-one-round-late", Rule::policy},
                                     {"policy-least-q", Rule::policy},
                                     {"threshold-passed", Rule::trigger},
                                     {"round-every-episode", Rule::trigger}}) {
        if (is_blind(result, id)) continue;
        cleared.insert(id);
        EXPECT_EQ(verify(slip_in_rival(lines, id)).rules.at(rule), Status::diverges)
            << name << ' ' << id << ' ' << lines.size();
      }
    }
  }
  EXPECT_EQ(cleared.size(), 6);
}

// In the first round the start pays 0 and goes on to V = 2, with the weight 1/4, and then pays 1 and ends.
TEST(Oracle, ClearsTheSlipsInObservedRewardsThatWouldHaveBeenReported) {
  Lines honest = vector_called("hoeffding-rewards");
  honest.resize(2);
  honest.front().erase("rounds");
  for (const auto& [id, change, hint] : {std::tuple{"mean-rewards", 0.5 / 4 - 0.5 * 3 / 4, "mean reward"},
                                         {"value-after-the-end", 2.0 * 3 / 4, "after the end"}}) {
    EXPECT_FALSE(is_blind(verify(honest), id));
    Lines faulty = honest;
    faulty[1]["q"][0][0][0] = flat(honest[1]["q"]).front() + change;
    EXPECT_THAT(verify(faulty).divergences.at(0).hint, HasSubstr(hint));
  }
  honest[1]["episodes"][1] = honest[1]["episodes"][0];  // now no episode ends early
  honest[1]["rewards"][1] = honest[1]["rewards"][0];
  EXPECT_TRUE(is_blind(verify(honest), "value-after-the-end"));
}

TEST(Oracle, TablesThatAreNotLoggedExposeNothing) {
  for (const int q_every : {2, 1000}) {
    const oracle::Verification result = verify(Outsider{.q_every = q_every, .slip = ""}.trace());
    for (const char* id : {"eta-swapped", "c-ignored", "mean-of-means"}) EXPECT_TRUE(is_blind(result, id)) << id;
    EXPECT_FALSE(is_blind(result, "threshold-passed"));
    EXPECT_THAT(describe(result), HasSubstr("log q in every round (eta-swapped, counts-from-one, counts-16-bits and "));
  }
}

TEST(Oracle, ALearnerThatPassesWithASlipIsToldOfIt) {
  const Outsider weak{.agents = 2, .c = 1, .rounds = 30};
  for (const char* id :
       {"c-ignored", "c-inside-root", "iota-outside-root", "two-h-squared", "s-for-m-in-i0", "s-for-m-in-threshold",
        "agents-sorted-as-text", "threshold-in-floats", "near-ties-rounded", "idle-agent"}) {
    Outsider faulty = weak;
    faulty.slip = id;
    const oracle::Verification result = verify(faulty.trace());
    EXPECT_TRUE(passes(result) && !passes(result, true) && is_blind(result, id)) << id;
  }
}

}  // namespace
}  // namespace fedq::test
