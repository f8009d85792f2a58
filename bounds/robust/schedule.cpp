#include "fedq/robust/server.hpp"
#include "topics.hpp"

namespace fedq::claims {
namespace {

Real total_step(const RobustFacts& f) { return log(f.M * f.T) / (1 - f.parameters.discount); }

Claim spoiled_buckets_are_few() {
  const auto check = [](Judge& judge, Count byzantine, Count more_buckets, Count more_agents) {
    const auto count = static_cast<int>(2 * byzantine + more_buckets);
    const auto agents = static_cast<int>(count + more_agents);
    const robust::Buckets buckets = robust::deal_buckets(agents, count);
    const auto spoiled = std::ranges::count_if(buckets, [&](const auto& bucket) { return bucket.front() < byzantine; });
    judge.equal(spoiled, byzantine);  // the most that B agents can spoil
    judge.sides("twice the spoiled buckets", "all buckets").below(2 * spoiled, std::ssize(buckets));
    for (const auto& bucket : buckets)
      judge.require(Real(bucket.size()) >= agents / count, "a bucket has floor(M / P) agents or more");
  };
  return robust_claim(
      "rfq-buckets", "With P = 2 B + j buckets and M = P + k agents, the spoiled buckets are a minority.", Kind::sure,
      for_all({{"B", 0, 200, {0, 100'000}}, {"j", 1, 200, {1, 100'000}}, {"k", 0, 1000, {0, 100'000}}}, check));
}

Claim step_size() {
  const auto check = [](const RobustFacts& f, Judge& judge) {
    judge.require(f.K >= f.c1 * total_step(f), "K >= c1 ln(M T) / (1 - gamma)");
    judge.sides("0", "alpha").below(0, total_step(f) / f.K);
    judge.sides("alpha", "1 / c1").at_most(total_step(f) / f.K, 1 / f.c1);
    const Real rounding = f.parameters.alpha - total_step(f) / f.K;
    judge.require(std::min(rounding >= 0, rounding <= Real(1) / 1'000'000),
                  "the learner's alpha is rounded up by at most 1e-6");
  };
  return robust_claim(
      "rfq-alpha", "K = ceil(c1 ln(M T) / (1 - gamma)) and alpha = ln(M T) / ((1 - gamma) K) give 0 < alpha <= 1 / c1.",
      Kind::sure, on_models<RobustPath>({made_here}, check));
}

Claim samples_are_used() {
  const auto check = [](const RobustPath& path, Judge& judge) {
    const RobustFacts& f = *path.facts;
    judge.sides("K H", "T").at_most(f.K * f.parameters.epoch_length, f.T);
    judge.sides("T", "K (H + 1)").below(f.T, f.K * (f.parameters.epoch_length + 1));
    for (const RobustEpoch& epoch : path.epochs) {
      if (!epoch.detail) continue;
      for (const auto& counts : epoch.detail->counts) {
        if (!counts) continue;
        std::vector<Count> drawn(f.mdp.shape.pairs());
        for (const Move& move : *counts) drawn[move.from] += move.count;
        for (int pair = 0; pair < std::ssize(drawn); ++pair)
          judge.at(epoch).equal(drawn[pair], f.shape.has(pair) ? f.parameters.epoch_length : 0);
      }
    }
  };
  return robust_claim("rfq-epochs",
                      "Each agent draws H = floor(T / K) samples per pair and epoch, so K H <= T < K (H + 1).",
                      Kind::sure, OnRobustPaths{.hypotheses = {made_here}, .check = check});
}

Claim few_exchanges() {
  const auto check = [](const RobustPath& path, Judge& judge) {
    const RobustFacts& f = *path.facts;
    if (!path.is_complete) return judge.skip("the run was cut short");
    judge.equal(path.length(), f.K);
    judge.sides("the exchanges", "c1 ln(M T) / (1 - gamma) + 1").below(path.length(), f.c1 * total_step(f) + 1);
    judge.equal(path.scalars, 2 * f.K * f.M * f.mdp.shape.available_triples());
  };
  return robust_claim(
      "rfq-rounds",
      "There are exactly K < c1 ln(M T) / (1 - gamma) + 1 exchanges, each of S A numbers per agent each way.",
      Kind::identity, OnRobustPaths{.hypotheses = {made_here}, .check = check});
}

}  // namespace

Claims robust_schedule_claims() {
  return {spoiled_buckets_are_few(), step_size(), streamed(samples_are_used()),
          at_the_end<RobustPath>(few_exchanges())};
}

}  // namespace fedq::claims
