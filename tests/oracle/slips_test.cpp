#include "oracle/slips.hpp"

#include <fmt/ranges.h>

#include <set>

#include "verified.hpp"

namespace fedq::test {
namespace {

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
                                          {bucket_above_median, Rule::update, "above the median"},
                                          {alpha_swapped, Rule::update, "swapped"},
                                          {no_relaxation, Rule::update, "no relaxation"},
                                          {no_discount, Rule::message, "no discount"},
                                          {least_q, Rule::message, "least Q"},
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

TEST(Oracle, NamesTheSlipsInTheLetters) {
  for (const char* id :
       {"c-ignored", "c-inside-root", "iota-ignored", "iota-outside-root", "two-h-squared", "s-for-m-in-i0",
        "s-for-m-in-threshold", "agents-sorted-as-text", "last-agent-ignored", "v-stale", "q-starts-at-zero"}) {
    const Outsider faulty{.model = "random:H=3,S=2,A=2,seed=1", .agents = 12, .iota = 0.5, .rounds = 30, .slip = id};
    EXPECT_THAT(verify(faulty.trace()).divergences.at(0).hint, HasSubstr(oracle::slip_called(id).name));
  }
  for (const char* id : {"s-for-m-in-17", "a-left-out-of-17", "variance-rooted", "variance-of-round",
                         "variance-uncentred", "variance-of-state"}) {
    const Outsider faulty{.algorithm = "fedq-bernstein", .c = 4, .iota = 0.015625, .slip = id};
    EXPECT_THAT(verify(faulty.trace()).divergences.at(0).hint, HasSubstr(oracle::slip_called(id).name));
  }
}

TEST(Oracle, HasOneIdForEachSlip) {
  for (const oracle::Slip& slip : oracle::all_slips()) EXPECT_EQ(&oracle::slip_called(slip.id), &slip) << slip.id;
  EXPECT_REFUSED(oracle::slip_called("none"), "no slip is called");
}

TEST(Oracle, TheManualListsEachSlip) {
  std::string table = "| Id | Slip | Applies to | To show it |\n|---|---|---|---|\n";
  using namespace oracle::among;
  for (const oracle::Slip& slip : oracle::all_slips()) {
    std::vector<std::string_view> names;
    unsigned left = slip.algorithms;
    for (const auto& [set, name] : {std::pair{q_learners, "FedQ, UCB"},
                                    {federated, "FedQ"},
                                    {bernsteins, "Bernstein"},
                                    {fedq_hoeffding, "FedQ-Hoeffding"},
                                    {fedq_bernstein, "FedQ-Bernstein"},
                                    {rivals, "rivals"},
                                    {robust_fed_q, "Robust Fed-Q"}}) {
      if ((left & set) != set) continue;
      names.emplace_back(name);
      left &= ~set;
    }
    EXPECT_EQ(left, 0) << slip.id;
    table += fmt::format("| `{}` | {} | {} | {} |\n", slip.id, slip.name, fmt::join(names, ", "), slip.remedy);
  }
  EXPECT_TRUE(source_text("docs/slips.md").ends_with(table)) << "it must end with\n" << table;
}

TEST(Vectors, BetweenThemExposeEverySlip) {
  std::set<std::string> exposed;
  for (const Lines& vector : all_vectors()) {
    const std::string algorithm = vector[0]["algorithm"];
    const oracle::Verification result = verify(vector, q("1e-18"));
    EXPECT_THAT(result, Conforms());
    const oracle::Verification usual = verify(vector);
    const bool has_rewards = vector[1].contains("rewards");
    for (const oracle::KnownSlip& slip : oracle::known_slips(algorithm)) {
      const bool applies = has_rewards ? slip.id != "sampled-rewards" : !needs_rewards(slip.id);
      if (applies && !is_blind(usual, slip.id)) exposed.insert(slip.id);
    }
  }
  for (const oracle::Slip& slip : oracle::all_slips()) EXPECT_TRUE(exposed.contains(std::string(slip.id))) << slip.id;
}

}  // namespace
}  // namespace fedq::test
