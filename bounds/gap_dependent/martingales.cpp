#include "topics.hpp"

// The lemmas of Appendix D, on independent Bernoulli(1/k) variables, where each probability can be computed exactly.
namespace fedq::claims {
namespace {

/// P(`crosses(step, ones)` at some step up to n). Paths with more than `most_ones` ones are taken never to cross.
Rational crossing_probability(Count k, Count n, Count most_ones, std::predicate<Count, Count> auto crosses) {
  std::vector<Integer> paths(most_ones + 1);  // not yet crossed, by their ones, in units of k^-step
  paths[0] = 1;
  Integer crossed;
  for (Count step = 1; step <= n; ++step) {
    crossed *= k;
    for (Count ones = std::min(step, most_ones); ones >= 0; --ones) {
      paths[ones] *= k - 1;
      if (ones > 0) paths[ones] += paths[ones - 1];
      if (crosses(step, ones)) crossed += std::exchange(paths[ones], 0);
    }
  }
  return fraction(crossed, pow(Integer(k), static_cast<unsigned>(n)));
}

/// The least whole number that is at least x.
Count ceiling(const Real& x, Judge& judge) {
  const auto whole = ceil_of(x.upper()).convert_to<Count>();
  judge.test(x > whole - 1);
  return whole;
}

// A sum that stops once it is outside the bound is the worst case. Its W_n is random, so both sides of the max count.
Claim freedman() {
  const auto check = [](Judge& judge, Count k, Count n, Count m, Count percent, Count multiple) {
    const Real delta = Real(percent) / 100;
    const Real confidence = log(2 * m / delta);
    const Real variance = Real(k - 1) / (k * k);
    const Real linear = Real(4 * multiple * (k - 1)) / (3 * k) * confidence;
    std::vector<Count> outside;  // by step, the least |k Y| that is past the bound
    for (Count step = 1; step <= n; ++step) {
      const Real spread = variance * greater(Real(step), Real(n) / (Count{1} << std::clamp<Count>(m, 0, 62)));
      outside.push_back(ceiling(k * (sqrt(8 * spread * confidence) + linear), judge));
    }
    const auto crosses = [&](Count step, Count ones) { return std::abs(k * ones - step) >= outside[step - 1]; };
    judge.sides("the exact probability that the bound fails", "delta")
        .at_most(crossing_probability(k, n, n, crosses), delta);
  };
  return {"lemma-d.1", "Lemma D.1",
          "Freedman's bound fails with probability at most delta = d/100, for up to n centred Bernoulli(1/k) steps "
          "that stop once it fails. "
          "Here sigma^2 is the variance of all n, and R is r times the largest step.",
          Kind::probable,
          for_all({{"k", 2, 50, {2, 10'000}},
                   {"n", 1, 200, {1, 1500}},
                   {"m", 1, 8, {1, 62}},
                   {"d", 1, 99, {1, 100}},
                   {"r", 1, 2, {1, 1000}}},
                  check)};
}

Claim with_bernoulli_sums(std::string id, std::string statement,
                          const std::invocable<Judge&, Count, Count, Count> auto& check) {
  return {
      std::move(id), "Lemma D.2", std::move(statement) + " Here X is Bernoulli(1/k) and delta = d/100.", Kind::probable,
      for_all({{"k", 2, 100, {2, 10'000}}, {"n", 1, 400, {1, 1500}}, {"d", 1, 99, {1, 100}}}, check, {{20, 80, 37}})};
}

Claim sum_stays_below_means() {
  const auto check = [](Judge& judge, Count k, Count n, Count percent) {
    const Real delta = Real(percent) / 100;
    const Count margin = ceiling(k * log(1 / delta), judge);
    const auto crosses = [&](Count step, Count ones) { return k * ones - 3 * step >= margin; };
    judge.sides("the exact probability that the bound fails", "delta")
        .at_most(crossing_probability(k, n, std::min(n, (3 * n + margin) / k + 1), crosses), delta);
  };
  return with_bernoulli_sums("lemma-d.2a",
                             "With probability 1 - delta, sum X < 3 sum Y + ln(1/delta) at every step up to n.", check);
}

Claim means_stay_below_sum(std::string id, std::string statement, const Rational& factor) {
  const auto check = [factor](Judge& judge, Count k, Count n, Count percent) {
    const Real delta = Real(percent) / 100;
    const Count margin = ceiling(k * factor * log(1 / delta), judge);
    const auto crosses = [&](Count step, Count ones) { return step - 3 * k * ones >= margin; };
    judge.sides("the exact probability that the bound fails", "delta")
        .at_most(crossing_probability(k, n, n / (3 * k), crosses), delta);
  };
  return with_bernoulli_sums(std::move(id), std::move(statement), check);
}

}  // namespace

Claims martingale_claims() {
  return {freedman(), sum_stays_below_means(),
          refutable(means_stay_below_sum(
              "lemma-d.2b", "With probability 1 - delta, sum Y < 3 sum X + ln(1/delta) at every step up to n.", 1)),
          means_stay_below_sum("lemma-d.2b-repaired", "lemma-d.2b with (16/15) ln(1/delta).", fraction(16, 15))};
}

}  // namespace fedq::claims
