#include "fedq/mdp/evaluate.hpp"
#include "topics.hpp"

namespace fedq::claims {
namespace {

/// Calls `take(agent, pair, samples, message)` for each honest message of an exact epoch, at its first 64 pairs.
void for_each_message(const Shape& shape, const RobustEpoch& epoch, Judge& judge,
                      std::invocable<int, int, std::span<const Move>, const Rational&> auto take) {
  const auto& detail = epoch.detail.value();
  if (detail.messages.size() > 64) judge.only("for the messages of the first 64 pairs");
  for (int agent = 0; agent < std::ssize(detail.counts); ++agent) {
    const auto& counts = detail.counts[agent];
    for (int pair = 0; counts && pair < std::min<Count>(64, std::ssize(detail.messages)); ++pair) {
      if (!shape.has(pair)) continue;
      take(agent, pair, std::ranges::equal_range(*counts, pair, {}, &Move::from), detail.messages[pair][agent].value);
    }
  }
}

Claim contraction() {
  const auto check = [](const RobustPath& path, Judge& judge) {
    const RobustFacts& f = *path.facts;
    const std::vector<Real> best_values = robust::greedy_values(f.mdp.shape, f.q_star);
    judge.sides("|Q*|", "R-bar / (1 - gamma)")
        .at_most(sup_distance(f.q_star, std::vector<Real>(f.q_star.size())), f.value_bound);
    judge.equal(sup_distance(bellman(f, f.q_star), f.q_star), 0);
    for (const RobustEpoch& epoch : path.epochs) {
      const Real bound = f.gamma * sup_distance(epoch.q_before, f.q_star);
      judge.at(epoch)
          .sides("|T* Q - Q*|", "gamma |Q - Q*|")
          .at_most(sup_distance(bellman(f, epoch.q_before), f.q_star), bound);
      for_each_message(
          f.shape, epoch, judge, [&](int, int pair, std::span<const Move> samples, const Rational& message) {
            judge.sides("the distance of a message from the same one at Q*", "gamma |Q - Q*|")
                .at_most(abs(message - robust::local_message(f.model.reward(pair), f.gamma, samples, best_values)),
                         bound);
          });
    }
  };
  return robust_claim("rfq-contraction",
                      "T* and each empirical operator contract by gamma toward Q*, and |Q*| <= R-bar / (1 - gamma).",
                      Kind::sure, OnRobustPaths{.hypotheses = {in_rationals}, .check = check});
}

/// The mean and variance of the agent's message over all sequences of `length` samples.
std::pair<Real, Real> message_moments(const RobustFacts& f, int pair, int length, const std::vector<Real>& values) {
  const Law<Real>& law = f.model.next(pair);
  Real mean;
  Real square;
  for (Count code = 0; code < pow(Integer(law.size()), static_cast<unsigned>(length)); ++code) {
    Moves samples;
    Real chance = 1;
    for (Count rest = code; std::ssize(samples) < length; rest /= std::ssize(law)) {
      samples.push_back({pair, law[rest % law.size()].state, 1});
      chance *= law[rest % law.size()].probability;
    }
    const Real message = robust::local_message<Real>(f.model.reward(pair), f.gamma, samples, values);
    mean += chance * message;
    square += chance * message * message;
  }
  return {mean, square - mean * mean};
}

Claim honest_messages() {
  const auto check = [](const RobustPath& path, Judge& judge) {
    const RobustFacts& f = *path.facts;
    for (const RobustEpoch& epoch : path.epochs) {
      const std::vector<Real> values = robust::greedy_values(f.mdp.shape, epoch.q_before);
      for_each_message(f.shape, epoch, judge,
                       [&](int, int pair, std::span<const Move> samples, const Rational& message) {
                         judge.at(f.shape.place_of_pair(pair, epoch.round))
                             .equal(message, robust::local_message(f.model.reward(pair), f.gamma, samples, values));
                       });
      if (epoch.round > 4) continue;
      std::vector<Real> squares = values;
      for (Real& value : squares) value *= value;
      for (int pair = 0; pair < std::min(16, f.mdp.shape.pairs()); ++pair) {
        const Law<Real>& law = f.model.next(pair);
        const Real spread = expectation(law, squares) - pow(expectation(law, values), 2);
        for (int length = 1; length <= (law.size() <= 4 ? 3 : 1); ++length) {
          const auto [mean, variance] = message_moments(f, pair, length, values);
          judge.at(f.shape.place_of_pair(pair, epoch.round))
              .equal(mean, path.shared<Errors>().targets[epoch.round - 1][pair]);
          judge.equal(variance, f.gamma * f.gamma * spread / length);
        }
      }
    }
  };
  return robust_claim("rfq-message",
                      "An honest message has mean T* Q_k and variance gamma^2 Var_P(max_a Q_k) / H; enumerated for H "
                      "up to 3, at 16 pairs of the first 4 epochs.",
                      Kind::identity, OnRobustPaths{.hypotheses = {in_rationals}, .check = check});
}

Claim median_stays_in_range() {
  const auto check = [](const RobustPath& path, Judge& judge) {
    for (const RobustEpoch& epoch : path.epochs) {
      for (int pair = 0; pair < std::ssize(epoch.least_honest); ++pair) {
        const Real& least = epoch.least_honest[pair];
        judge.at(path.facts->shape.place_of_pair(pair, epoch.round))
            .sides("0", "the aggregate less the least honest message")
            .at_most_attained(0, epoch.aggregate[pair] - least);
        judge.sides("the aggregate less the least honest message", "the range of the honest messages")
            .at_most_attained(epoch.aggregate[pair] - least, epoch.most_honest[pair] - least);
      }
    }
    require_numbers(path, judge);
  };
  return robust_claim("rfq-median-range", "The aggregate lies between the least and the greatest honest message.",
                      Kind::sure, OnRobustPaths{.hypotheses = {by_median, honest_majority}, .check = check});
}

Claim iterates_stay_bounded() {
  const auto check = [](const RobustPath& path, Judge& judge) {
    const RobustFacts& f = *path.facts;
    Real bound = f.value_bound;
    for (const Rational& q : f.parameters.q0) bound = greater(bound, abs(q));
    for (const RobustEpoch& epoch : path.epochs) {
      for (const auto* table : {&epoch.q_after, &epoch.least_honest, &epoch.most_honest}) {
        judge.at(epoch)
            .sides("the largest iterate or honest message", "max(|Q_0|, R-bar / (1 - gamma))")
            .at_most_attained(sup_distance(*table, std::vector<Real>(table->size())), bound);
      }
    }
    require_numbers(path, judge);
  };
  return robust_claim("rfq-bounded", "Iterates and honest messages stay within max(|Q_0|, R-bar / (1 - gamma)).",
                      Kind::sure,
                      OnRobustPaths{.hypotheses = {by_median, honest_majority, alpha_at_most_one}, .check = check});
}

Claim median_concentrates() {
  const auto check = [](const RobustPath& path, Judge& judge) {
    const RobustFacts& f = *path.facts;
    const int pairs = f.mdp.shape.pairs();
    const Real each = f.delta / (pairs * f.K);
    const bool has_radius = f.parameters.has_honest_majority();
    auto& radius = judge.running<Real>("radius");
    if (has_radius && path.starts_here()) radius = lift(robust::median_radius(f.parameters, each), f.precision);
    if (!has_radius) judge.skip("X5 has no radius without 2 B < P");
    require_numbers(path, judge);
    const auto& errors = path.shared<Errors>();
    for (const RobustEpoch& epoch : path.epochs) {
      const std::vector<Real> values = robust::greedy_values(f.mdp.shape, epoch.q_before);
      Real least = values.front();
      Real most = least;
      for (const Real& value : values) std::tie(least, most) = std::pair(lesser(least, value), greater(most, value));
      const Real span = most - least;
      Real furthest;  // that one sample's value can be from its mean
      for (int pair = 0; pair < pairs; ++pair) {
        const Real mean = expectation(f.model.next(pair), values);
        for (const auto& outcome : f.model.next(pair)) furthest = greater(furthest, abs(values[outcome.state] - mean));
      }
      if (has_radius && certainly(span > 0))
        judge.at(epoch)
            .sides("|d_k - T* Q_k|", "the radius of X5")
            .at_most(errors.xi[epoch.round - 1], f.gamma * span * radius, f.gamma * furthest);
    }
    if (!path.ends_here) return;
    const Real order = f.value_bound * (sqrt(f.parameters.byzantine / f.M) + sqrt(log(1 / each) / f.M)) /
                       sqrt(Real(f.parameters.epoch_length));
    judge.constant(errors.most_xi, order);
  };
  return robust_claim(
      "rfq-mom-radius",
      "|d_k - T* Q_k| = O(R-bar (sqrt(B/M) + sqrt(ln(1/delta) / M)) / ((1 - gamma) sqrt H)). "
      "Explicitly, the radius of X5 for samples of range gamma span(max_a Q_k).",
      Kind::big_o, OnRobustPaths{.hypotheses = {made_here, by_median, honest_majority}, .deltas = 1, .check = check});
}

Claim one_agent_steers_the_mean() {
  constexpr RobustNeeds steered_mean{"plain averaging under the attack `steer`", [](const RobustFacts& f) {
                                       return f.steered_to && f.parameters.buckets == 1 && f.parameters.byzantine > 0 &&
                                              by_median.is_met(f);
                                     }};
  const auto check = [](const RobustPath& path, Judge& judge) {
    for (const RobustEpoch& epoch : path.epochs) {
      for (const Real& aggregate : epoch.aggregate) judge.at(epoch).equal(aggregate, path.facts->steered_to.value());
    }
  };
  return robust_claim("rfq-mean-fails",
                      "One agent moves the plain average to any x by sending M x minus the other messages.",
                      Kind::identity, OnRobustPaths{.hypotheses = {steered_mean}, .check = check});
}

}  // namespace

Claims robust_aggregate_claims() {
  return {contraction(),
          honest_messages(),
          streamed(median_stays_in_range()),
          unguarded(streamed(median_stays_in_range()), honest_majority),
          streamed(iterates_stay_bounded()),
          streamed(median_concentrates()),
          streamed(one_agent_steers_the_mean())};
}

}  // namespace fedq::claims
