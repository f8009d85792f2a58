#include "fedq/robust/agent.hpp"
#include "fedq/robust/server.hpp"
#include "fedq/robust/simulation.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

using robust::Finiteness;
using robust::make_attack;
using robust::Message;
using robust::resolve;

const DiscountedMdp small = discounted_model("random:S=3,A=2,seed=1", q("1/2"));

template <class Number>
Message<Number> median(const std::vector<Message<Number>>& messages, int buckets) {
  return robust::median_of_means<Number>(messages, robust::deal_buckets(static_cast<int>(messages.size()), buckets));
}

/// The mean error times sqrt(T / K), after checking each path against the bound.
double scaled_error(const robust::Settings& settings, int paths) {
  const robust::Simulation<double> simulation(small, settings);
  const auto epochs = simulation.parameters().epochs;
  double sum = 0;
  for (int path = 0; path < paths; ++path) {
    const auto totals = simulation.play(Random(0, path));
    EXPECT_EQ(totals.rounds, epochs);
    EXPECT_LT(totals.error.value, to_double(simulation.bound().value()));
    sum += totals.error.value;
  }
  return sum / paths * std::sqrt(static_cast<double>(settings.samples) / static_cast<double>(epochs));
}

TEST(Robust, HasNoErrorFloorUnderAnyAttack) {
  for (const std::string_view attack : robust::attack_names) {
    std::vector<double> errors;
    for (const Count samples : {Count{10'000}, Count{100'000'000}, Count{1'000'000'000'000}}) {
      errors.push_back(
          scaled_error({.agents = 100, .samples = samples, .byzantine = 10, .attack = make_attack(attack)}, 150));
    }
    EXPECT_LT(std::ranges::max(errors) / std::ranges::min(errors), 1.2) << attack;
  }
}

TEST(Robust, GainsTheRootOfMWithoutAdversaries) {
  std::vector<double> errors;
  for (const int agents : {1, 10, 100})
    errors.push_back(std::sqrt(agents) * scaled_error({.agents = agents, .samples = 100'000'000}, 300));
  EXPECT_LT(std::ranges::max(errors) / std::ranges::min(errors), 1.2);
}

TEST(Robust, PlainAveragingFallsToOneAdversary) {
  const auto error = [](std::string_view attack, const Rational& size) {
    const robust::Simulation<double> simulation(
        small,
        {.agents = 50, .byzantine = 1, .attack = make_attack(attack, size), .aggregator = robust::Aggregator::mean});
    EXPECT_FALSE(simulation.bound());
    return simulation.play(Random(0)).error;
  };
  for (const char* size : {"1e3", "-1e12", "1e200"})
    EXPECT_NEAR(error("steer", q(size)).value / std::abs(to_double(q(size))), 1, 0.01);
  EXPECT_EQ(error("nan", 0).kind, Finiteness::inf);
}

TEST(Robust, GivesTheSameRunInRationalsAndDoubles) {
  for (const std::string_view attack : robust::attack_names) {
    const robust::Settings settings{
        .agents = 8, .samples = 1000, .byzantine = 2, .attack = make_attack(attack), .buckets = 6, .c1 = 2};
    const auto exact = robust::Simulation<Rational>(small, settings).play(Random(1));
    EXPECT_NEAR(robust::Simulation<double>(small, settings).play(Random(1)).error.value, to_double(exact.error.value),
                1e-12)
        << attack;
  }
}

TEST(Robust, TakesAnAttackOfTheUsers) {
  const robust::Attack oracle("oracle", [](const auto& view, auto messages) {
    std::ranges::fill(messages, std::ranges::range_value_t<decltype(messages)>{view.q_star});
  });
  const robust::Simulation<Rational> simulation(small, {.agents = 3, .byzantine = 1, .attack = oracle});
  auto run = simulation.start(Random(0));
  EXPECT_EQ(run.play_epoch().messages[4][0].value, simulation.solution().q[4]);
}

TEST(Attack, WorstIsAtLeastAsBadAsAnyOtherMessages) {
  const robust::Buckets buckets = robust::deal_buckets(11, 5);
  Random random(2);
  const double zero = 0;
  const double one = 1;
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<double> honest(11);
    std::ranges::generate(honest, [&] { return random.uniform() - 0.5; });
    std::vector<Message<double>> messages;
    std::ranges::transform(honest, std::back_inserter(messages), [](double x) { return Message<double>{x}; });
    const robust::View<double> view{small, buckets, 0, 2, honest, zero, zero, one};
    const auto harm_of = [&](std::string_view attack) {
      make_attack(attack)(view, std::span(messages).first(2));
      return std::abs(median(messages, 5).value);
    };
    const double worst = harm_of("worst");
    for (const std::string_view attack : robust::attack_names) ASSERT_LE(harm_of(attack), worst);
    harm_of("edge");
    const auto [least, most] = std::ranges::minmax(std::span(honest).subspan(2));
    ASSERT_TRUE(messages[0].value == least || messages[0].value == most);
    for (int i = 0; i < 50; ++i) {
      messages[0] = {std::tan(3.14 * random.uniform())};
      messages[1] = {std::tan(3.14 * random.uniform())};
      ASSERT_LE(std::abs(median(messages, 5).value), worst);
    }
  }
}

TEST(Median, IsWorkedOnPaper) {
  const std::vector<Message<Rational>> messages{{1}, {9}, {4}, {3}, {20}, {6}, {5}};
  EXPECT_EQ(median(messages, 1).value, q("48/7"));
  EXPECT_EQ(median(messages, 3).value, 5);  // of 3, 29/2 and 5
  EXPECT_EQ(median(messages, 4).value, 6);  // of 21/2, 15/2, 9/2 and 3
  EXPECT_EQ(robust::relax<Rational>(8, 4, q("3/4")), 5);
  EXPECT_EQ(robust::local_message<Rational>(1, q("1/2"), Moves{{0, 0, 1}, {0, 1, 3}},
                                            robust::greedy_values<Rational>({1, 2, 2}, {0, 4, 8, 1})),
            q("9/2"));
}

TEST(Median, IsNotFiniteOnceHalfTheBucketsAreNot) {
  const Message<double> lost{0, Finiteness::nan};
  using Messages = std::vector<Message<double>>;
  EXPECT_EQ(median(Messages{{1}, lost, {2}}, 3).value, 2);
  EXPECT_FALSE(median(Messages{{1}, lost, lost}, 3).is_finite());
  EXPECT_FALSE(median(Messages{{1}, lost}, 2).is_finite());
}

TEST(Median, StaysInTheHonestRangeWhateverIsSent) {
  const double most = std::numeric_limits<double>::max();
  const std::vector<Message<double>> hostile{
      {most}, {-most}, {HUGE_VAL}, {std::nan("")}, {0, Finiteness::nan}, {0, Finiteness::minus_inf}, {5e-324}};
  for (const int buckets : {5, 6, 15}) {
    for (const int second : {1, buckets % 15 + 2, 5}) {
      for (const auto& a : hostile) {
        for (const auto& b : hostile) {
          std::vector<Message<double>> messages(15, {0.1});  // whose mean in doubles is not 0.1
          messages[0] = a;
          messages[second] = b;
          ASSERT_EQ(median(messages, buckets).value, 0.1);
          ASSERT_TRUE(median(messages, buckets).is_finite());
        }
      }
    }
  }
}

TEST(Robust, ComputesTheScheduleAndTheBound) {
  const DiscountedMdp mdp = discounted(any_model(
      R"({"discount": 0.5, "rewards": [[-1, 0], [0, 0]], "transitions": [[[1, 0], [1, 0]], [[1, 0], [1, 0]]]})"));
  const robust::Parameters p = resolve(mdp, {.agents = 100, .samples = 1000, .byzantine = 10, .buckets = 50});
  EXPECT_EQ(std::tuple(p.epochs, p.epoch_length, p.alpha), std::tuple(24, 41, q("0.959411")));
  EXPECT_NEAR(to_double(error_bound(p, 0).value()),
              4 * std::sqrt((std::log(2250829575120.0) + std::log(19200)) / (2 * 15 * 2 * 41)), 1e-12);
  EXPECT_NEAR(to_double(error_bound(p, 7).value() - error_bound(p, 0).value()), 7e-5, 1e-15);
  EXPECT_FALSE(error_bound(resolve(mdp, {.q0 = {3, 0, 0, 0}}), 3));
}

TEST(Robust, ChoosesTheBucketsOfLeastBound) {
  for (const auto& [agents, byzantine] : {std::pair{100, 10}, {100, 0}, {101, 50}, {37, 3}}) {
    robust::Settings settings{.agents = agents, .byzantine = byzantine};
    const robust::Parameters chosen = resolve(small, settings);
    EXPECT_TRUE(chosen.has_honest_majority());
    for (settings.buckets = 2 * byzantine + 1; *settings.buckets <= agents; ++*settings.buckets) {
      EXPECT_TRUE(possibly(error_bound(chosen, 0).value() <= error_bound(resolve(small, settings), 0).value()));
    }
  }
}

TEST(Robust, RefusesSettingsThatVoidTheGuarantee) {
  EXPECT_REFUSED(resolve(small, {.agents = 100, .byzantine = 50}),
                 "no honest majority; the nearest valid number is 49");
  EXPECT_REFUSED(resolve(small, {.agents = 2, .byzantine = 2, .aggregator = robust::Aggregator::mean}),
                 "no honest agent");
  EXPECT_REFUSED(resolve(small, {.byzantine = -1}), "nearest valid number is 0");
  EXPECT_REFUSED(resolve(small, {.agents = 100, .byzantine = 40, .buckets = 80}), "nearest valid number is 81");
  EXPECT_REFUSED(resolve(small, {.agents = 100, .buckets = 101}), "nearest valid number is 100");
  EXPECT_REFUSED(resolve(small, {.agents = 100, .samples = 5}), "(T < K); the nearest valid number is 15");
  EXPECT_EQ(resolve(small, {.agents = 100, .samples = 15}).epoch_length, 1);
  EXPECT_REFUSED(resolve(small, {.samples = 1}), "nearest valid number is 2");
  EXPECT_REFUSED(resolve(small, {.samples = 100, .c1 = q("1/2")}),
                 "alpha = 1.842 > 1, so the update overshoots; the nearest valid c1 is 0.9772");
  EXPECT_LE(resolve(small, {.samples = 100, .c1 = q("0.9772")}).alpha, 1);
  EXPECT_REFUSED(resolve(small, {.buckets = 1, .aggregator = robust::Aggregator::mean}), "no buckets");
  EXPECT_REFUSED(resolve(small, {.agents = 0}), "agents");
  EXPECT_REFUSED(resolve(discounted_model("riverswim:S=600", 0), {.agents = limits::agents}), "M S A");
  EXPECT_REFUSED(resolve(small, {.samples = 0}), "samples");
  EXPECT_REFUSED(resolve(small, {.c1 = 0}), "c1");
  EXPECT_REFUSED(resolve(small, {.delta = 1}), "delta");
  EXPECT_REFUSED(resolve(small, {.q0 = {0}}), "q0");
  EXPECT_REFUSED(resolve(discounted_model(R"({"rewards": [["1e101"]], "transitions": [[[1]]]})", 0), {}), "1e100");
  EXPECT_REFUSED(make_attack("hugs"), "\"huge\"");
  EXPECT_REFUSED(make_attack("huge", q("1e301")), "1e300");
}

}  // namespace
}  // namespace fedq::test
