#include "fedq/episodic/learning_rate.hpp"
#include "topics.hpp"

namespace fedq::claims {
namespace {

Real eta(Count horizon, Count t) { return Real(horizon + 1) / (horizon + t); }

/// eta_i^t for i = 0 to t, by its definition as a product.
std::vector<Real> literal_weights(Count horizon, Count t) {
  std::vector<Real> weights(t + 1);
  Real survives = 1;
  for (Count i = t; i >= 1; --i) {
    weights[i] = eta(horizon, i) * survives;
    survives *= 1 - eta(horizon, i);
  }
  return weights;
}

Claim closed_forms() {
  const auto check = [](Judge& judge, Count horizon, Count t) {
    const std::vector<Real> weights = literal_weights(horizon, t);
    const Real total = choose(horizon + t, horizon + 1);
    Real sum;
    for (Count i = 1; i <= t; ++i) {
      judge.equal(weights[i], choose(horizon + i - 1, horizon) / total);
      judge.require(weights[i - 1] < weights[i], "eta_i^t increases in i");
      sum += weights[i];
      const Real survives = weights[i] / eta(horizon, i);
      judge.equal(survives, choose(horizon + i, horizon + 1) / total);
      judge.part("the learner's").equal(survives, kept_share<Rational>(static_cast<int>(horizon), i, t));
      judge.part("");
    }
    judge.equal(sum, 1);
  };
  return {"eta-closed", "Appendix C.1",
          "eta_i^t = C(H+i-1, H) / C(H+t, H+1) increases in i and sums to 1, and eta^c(a+1, b) = C(H+a, H+1) / C(H+b, "
          "H+1).",
          Kind::identity, for_all({{"H", 1, 40, {1, 1000}}, {"t", 1, 120, {1, 2000}}}, check)};
}

Claim later_weights_sum() {
  const auto check = [](Judge& judge, Count horizon, Count t, Count more) {
    Real weight = eta(horizon, t);
    Real sum = weight;
    for (Count n = t + 1; n <= t + more; ++n) sum += weight *= 1 - eta(horizon, n);
    const Real limit = 1 + Real(1) / horizon;
    judge.equal(sum, limit * (1 - Real(choose(horizon + t - 1, horizon)) / choose(horizon + t + more, horizon)));
    judge.sides("sum_n eta_t^n", "1 + 1/H").below(sum, limit);
  };
  return {"lemma-e.2a", "Lemma E.2(a)",
          "sum_{n=t..u} eta_t^n = (1 + 1/H) (1 - C(H+t-1, H) / C(H+u, H)) for u = t + j, which tends to 1 + 1/H.",
          Kind::identity,
          for_all({{"H", 1, 20, {1, 1000}},
                   {"t", 1, 1'000'000'000'000, {1, 1'000'000'000'000'000'000}},
                   {"j", 0, 200, {0, 2000}}},
                  check)};
}

Claim block_weights_sum() {
  const auto check = [](const Path& path, Judge& judge) {
    const auto& [kept_by_block, share] = path.shared<Weights>();
    std::vector<Real> totals(path.facts->shape.triples());
    for (const Block& block : path.blocks) {
      Real averaged;
      for (int i = block.first_visit; i < block.end_visit; ++i) averaged += share[i] * path.all_visits[i].count;
      judge.at(block).equal(
          totals[block.triple] = totals[block.triple] * kept_by_block[path.index_of(block)] + averaged, 1);
      if (block.visits > 64) continue;
      Real plain;
      for (Count t = block.before + 1; t <= block.after(); ++t)
        plain += eta(path.facts->shape.horizon, t) * (1 - plain);
      judge.equal(averaged, plain);
    }
  };
  return {"lemma-e.2b", "Lemma E.2(b)", "eta-tilde and eta have the same sum over each block, so eta-tilde sums to 1.",
          Kind::identity, OnPaths{.hypotheses = {paper_weights, exact}, .check = check}};
}

// The first visit of a block has its least eta, and the ratio does not change after the block.
Claim averaging_changes_weights_little() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const Real bound = f.lift(exp(1 / (f.H + 1)));
    judge.skip("no triple reached i0");
    for (const Block& block : path.blocks) {
      if (block.before < f.parameters.i0()) continue;
      const Real first = f.lift(f.H + 1) / (f.H + block.before + 1) * kept(f, block.before + 1, block.after());
      judge.at(block)
          .sides("eta-tilde_i^t / eta_i^t", "e^(1/(H+1))")
          .at_most(path.shared<Weights>().share[block.first_visit] / first, bound);
    }
  };
  return {"lemma-e.2c", "Lemma E.2(c)",
          "eta-tilde_i^t <= e^(1/(H+1)) eta_i^t when t ends a block; the paper has e^(1/H).", Kind::sure,
          OnPaths{.hypotheses = {paper_trigger, paper_weights}, .check = check}};
}

Claim weights_fade_slowly() {
  const auto check = [](Judge& judge, Count horizon, Count excess, Count percent) {
    const Count span = horizon * (horizon + 1);
    const Count visits = 2 * span + excess;  // i0 at M = 1, the least there is
    const Count later = visits + std::max<Count>(1, visits / span * percent / 100);
    const Real ratio = Real(choose(horizon + later, horizon + 1)) / choose(horizon + visits, horizon + 1);
    judge.sides("eta_t^N / eta_t^i", "e^(1/H)").at_most(ratio, exp(Real(1) / horizon));
  };
  return {"lemma-e.2d", "Lemma E.2(d) and (37)",
          "eta_t^N <= e^(1/H) eta_t^i for t <= N, N = 2 L + j, and i up to p percent of the way from N to N + N/L.",
          Kind::sure,
          for_all({{"H", 1, 40, {1, 1000}},
                   {"j", 0, 1'000'000'000'000'000, {0, 10'000'000'000'000'000}},
                   {"p", 1, 100, {1, 1000}}},
                  check)};
}

Claim weighted_powers(std::string id, std::string statement, const Range& eighths) {
  const auto check = [](Judge& judge, Count horizon, Count t, Count k) {
    const Real alpha = Real(k) / 8;
    const std::vector<Real> weights = literal_weights(horizon, t);
    Real sum;
    for (Count i = 1; i <= t; ++i) sum += weights[i] * pow(Real(t) / i, alpha);
    judge.require(sum >= 1, "t^alpha times the sum is at least 1");
    judge.sides("t^alpha sum_i eta_i^t i^-alpha", "2").at_most(sum, 2);
  };
  return {std::move(id), "Lemma E.2(e)", std::move(statement), Kind::sure,
          for_all({{"H", 1, 20, {1, 1000}}, {"t", 1, 100, {1, 2000}}, eighths}, check)};
}

}  // namespace

Claims learning_rate_claims() {
  return {closed_forms(),
          later_weights_sum(),
          block_weights_sum(),
          streamed(averaging_changes_weights_little()),
          weights_fade_slowly(),
          weighted_powers("lemma-e.2e", "t^-alpha <= sum_i eta_i^t i^-alpha <= 2 t^-alpha for alpha = k/8 in [0, 1].",
                          {"k", 0, 8, {-80, 80}}),
          refutable(weighted_powers("lemma-e.2e-unguarded", "lemma-e.2e without the hypothesis alpha <= 1.",
                                    {"k", 0, 16, {-80, 80}}))};
}

}  // namespace fedq::claims
