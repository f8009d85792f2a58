#include "fedq/sampling/variates.hpp"

#include <numeric>

#include "fedq/sampling/kernel.hpp"
#include "support/common.hpp"
#include "support/statistics.hpp"

namespace fedq::test {
namespace {

/// Where the deviation is small, the exact masses by their recursion; otherwise the normal law, which is then within
/// 1e-4 of it, in bins of a quarter deviation.
Histogram<Count> binomial_law(Count n, double p, double bin) {
  Histogram<Count> law;
  const double mean = static_cast<double>(n) * p;
  for (Count i = -40; bin > 1 && i < 40; ++i) {
    law[i] = (std::erf(static_cast<double>(i + 1) / 4 / std::sqrt(2)) -
              std::erf(static_cast<double>(i) / 4 / std::sqrt(2))) /
             2;
  }
  if (bin > 1) return law;
  const double reach = 30 + 9 * std::sqrt(mean);
  double mass = 1;
  double total = 0;
  for (auto k = static_cast<Count>(std::max(0.0, mean - reach)); k <= std::min(n, static_cast<Count>(mean + reach));
       ++k) {
    total += law[k] = mass;
    mass *= static_cast<double>(n - k) / static_cast<double>(k + 1) * p / (1 - p);
  }
  for (auto& [k, probability] : law) probability /= total;
  return law;
}

void expect_binomial(Count n, const Rational& heads, int draws, Random& random) {
  SCOPED_TRACE(fmt::format("n = {}, p = {}", n, to_double(heads)));
  const bool flipped = 2 * heads > 1;
  const double p = to_double(flipped ? 1 - heads : heads);
  const double mean = static_cast<double>(n) * p;
  const double variance = mean * (1 - p);
  const double bin = variance > 1e7 ? std::sqrt(variance) / 4 : 1;
  const Coin coin(heads);
  Histogram<Count> seen;
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < draws; ++i) {
    const Count k = flipped ? n - coin.heads(n, random) : coin.heads(n, random);
    const double offset = static_cast<double>(k) - mean;
    ++seen[bin > 1 ? static_cast<Count>(std::floor(offset / bin)) : k];
    sum += offset;
    squares += offset * offset;
  }
  EXPECT_NEAR(sum / draws, 0, 5 * std::sqrt(variance / draws));
  EXPECT_NEAR(squares / draws / variance, 1, 5 * std::sqrt((2 + 1 / variance) / draws));
  EXPECT_GT(fit(seen, binomial_law(n, p, bin)), false_alarm);
}

TEST(Binomial, IsRightWhereBoostsIsNot) {
  Random random(0);
  expect_binomial(100'000'000'000'000, q("1e-13"), 400'000, random);
  expect_binomial(limits::episodes, q("3e-15"), 400'000, random);
  expect_binomial(1'000'000'000'000, q("5e-12"), 400'000, random);
  expect_binomial(limits::episodes, q("0.3"), 400'000, random);
}

TEST(Binomial, IsRightOverTheWholeGrid) {
  Random random(1);
  for (const Count n : std::initializer_list<Count>{2, 7, 20, 45, 1000, 1'000'000, 1'000'000'000, 1'000'000'000'000,
                                                    limits::episodes}) {
    for (const Rational& mean : {q("1"), q("3"), q("9.9"), q("10"), q("17"), q("60"), q("400"), q("1e4"), q("1e8"),
                                 q("1e13"), fraction(n, 2)}) {
      if (2 * mean > n) continue;
      expect_binomial(n, mean / n, 30'000, random);
      expect_binomial(n, 1 - mean / n, 30'000, random);
    }
  }
  EXPECT_EQ(Coin(0).heads(limits::episodes, random), 0);
  EXPECT_EQ(Coin(1).heads(limits::episodes, random), limits::episodes);
}

TEST(Hypergeometric, HasTheExactJointLaw) {
  Random random(2);
  for (const auto& [urn, wanted] : {std::pair{std::array<Count, 3>{5, 0, 3}, 4},
                                    {{60, 30, 9}, 40},
                                    {{60, 30, 9}, 90},
                                    {{90, 70, 9}, 80},
                                    {{900, 2, 400}, 700}}) {
    const Count total = urn[0] + urn[1] + urn[2];
    Histogram<std::array<Count, 3>> law;
    for (Count a = 0; a <= urn[0]; ++a) {
      for (Count b = 0; b <= urn[1] && a + b <= wanted; ++b) {
        const Rational chance =
            fraction(choose(urn[0], a) * choose(urn[1], b) * choose(urn[2], wanted - a - b), choose(total, wanted));
        if (chance > 0) law[{a, b, wanted - a - b}] = to_double(chance);
      }
    }
    Histogram<std::array<Count, 3>> seen;
    for (int i = 0; i < 100'000; ++i) {
      std::array left = urn;
      std::array<Count, 3> taken{};
      take_from_urn(left, wanted, taken, random);
      ASSERT_THAT(urn, ElementsAre(left[0] + taken[0], left[1] + taken[1], left[2] + taken[2]));
      ++seen[taken];
    }
    EXPECT_GT(fit(seen, law), false_alarm) << wanted;
  }
}

TEST(Hypergeometric, HasTheRightVarianceAtTheLimit) {
  Random random(3);
  double squares = 0;
  for (int i = 0; i < 20'000; ++i) {
    std::array<Count, 2> urn{limits::episodes / 2, limits::episodes / 2};
    std::array<Count, 2> taken{};
    take_from_urn(urn, limits::episodes / 2, taken, random);
    squares += std::pow(static_cast<double>(taken[0]) - 2.5e14, 2) / 20'000;
  }
  EXPECT_NEAR(squares / (1e15 / 16), 1, 0.05);
}

TEST(Kernel, DrawsEachRowByItsLawAndNeverAnImpossibleState) {
  Tables<Rational> mdp = model("riverswim:H=1,S=12");
  mdp.initial = {{0, q("1/3")}, {1, q("1/3")}, {2, q("1/3")}};
  mdp.transitions[0] = model("random:H=1,S=12,A=1").next(0);
  const Kernel kernel(mdp);
  Random random(4);
  for (const auto& [row, exact] : {std::pair{kernel.start(), mdp.initial}, {kernel.row(0), mdp.next(0)}}) {
    Histogram<int> law;
    for (const auto& [state, probability] : exact) law[state] = to_double(probability);
    for (const Count draws : std::initializer_list<Count>{1, 2, 30, 1000, limits::episodes / 10'000}) {
      Histogram<int> seen;
      for (int i = 0; i < 20'000; ++i)
        kernel.draw_many(row, draws, random, [&](int state, Count n) { seen[state] += static_cast<double>(n); });
      EXPECT_GT(fit(seen, law), false_alarm) << draws;
    }
  }
}

TEST(Random, HasOnePinnedSequencePerSeedAndStream) {
  EXPECT_EQ(Random(0).bits(), 7387740087731720141U);
  EXPECT_NE(Random(0, 1).bits(), Random(1, 0).bits());
  Random random(5);
  Histogram<Count> seen;  // a size at which a plain multiplication would favour some values by half
  for (int i = 0; i < 30'000; ++i) ++seen[random.below(Count{3} << 61) % 3];
  EXPECT_GT(fit(seen, {{0, 1.0 / 3}, {1, 1.0 / 3}, {2, 1.0 / 3}}), false_alarm);
}

}  // namespace
}  // namespace fedq::test
