#include "fedq/catalogue/weights.hpp"

#include "fedq/episodic/learning_rate.hpp"
#include "fedq/mdp/evaluate.hpp"

namespace fedq::claims {

Real kept(const Facts& facts, Count from, Count to) {
  const int horizon = facts.shape.horizon;
  if (from == 0) return 0;
  if (facts.precision == Precision::screening) return Real(kept_share<Bracket>(horizon, from, to));
  return facts.lift(kept_share<Rational>(horizon, from, to));
}

Weights::Weights(const Path& path) : share(path.all_visits.size()) {
  const Facts& facts = *path.facts;
  kept_by_block.reserve(path.blocks.size());
  for (const Block& block : path.blocks) {
    const Real& across = kept_by_block.emplace_back(kept(facts, block.before, block.after()));
    if (block.before >= facts.parameters.i0() || block.end_visit == block.first_visit + 1) {
      std::fill(share.begin() + block.first_visit, share.begin() + block.end_visit, (1 - across) / block.visits);
      continue;
    }
    Real later = 1;  // in Case 1 each visit keeps its own eta_i^t
    Count t = block.after();
    for (int first = block.end_visit; first > block.first_visit;) {
      // Under another trigger an agent may make several visits, and the server has only their sum.
      const int end = first;
      Count count = 0;
      while (first > block.first_visit && path.all_visits[first - 1].agent == path.all_visits[end - 1].agent)
        count += path.all_visits[--first].count;
      const Real survives = kept(facts, t - count, t);
      std::fill(share.begin() + first, share.begin() + end, later * (1 - survives) / count);
      later *= survives;
      t -= count;
    }
  }
}

void Unrolled::add(const Path& path) {
  const Facts& facts = *path.facts;
  const auto& weights = path.shared<Weights>();
  for (auto* sums : {&carried, &noise}) {
    *sums = std::vector<Real>();  // gives back the room of a long first window
    sums->reserve(path.blocks.size());
  }
  for (const Block& block : path.blocks) {
    auto& [carried_sum, noise_sum, expected] = latest_[block.triple];
    if (block.before == 0)
      expected = expectation(facts.model.next(block.triple), facts.v_star, facts.shape.cell(block.step + 1, 0));
    carried_sum *= weights.kept_by_block[path.index_of(block)];
    noise_sum *= weights.kept_by_block[path.index_of(block)];
    for (int i = block.first_visit; i < block.end_visit && block.step + 1 < facts.shape.horizon; ++i) {
      const Visits& visits = path.all_visits[i];
      const Real weight = weights.share[i] * visits.count;
      carried_sum += weight * (visits.next_value - facts.v_star[visits.next_cell]);
      noise_sum += weight * (facts.v_star[visits.next_cell] - expected);
    }
    carried.push_back(carried_sum);
    noise.push_back(noise_sum);
  }
}

// By the law of total variance, one group of equal values at a time; the server uses sums of squares instead.
void Variances::add(const Path& path) {
  after.clear();
  for (const Block& block : path.blocks) {
    auto& [mean, variance] = latest_[block.triple];
    Count seen = block.before;
    for (const Visits& visits : path.visits_of(block)) {
      const Real fresh = path.facts->lift(visits.count) / (seen += visits.count);
      const Real shift = visits.next_value - mean;
      variance = (1 - fresh) * (variance + fresh * shift * shift);
      mean = (1 - fresh) * mean + fresh * visits.next_value;
    }
    after.push_back(variance);
  }
}

Real variance_branch(const Facts& f, Count t, const Real& variance) {
  const Real h = f.lift(f.H);
  const Real cube = h * h * h;
  return sqrt(h * f.iota / t * (variance + h)) +
         f.iota * cube * (sqrt(h * f.S * f.A) + sqrt(f.lift(f.M) * f.S * f.A)) / t;
}

Real bernstein_bonus(const Facts& f, Count t, const Real& variance) {
  return f.c * lesser(variance_branch(f, t, variance), sqrt(pow(f.H, 3) * f.iota / t));
}

}  // namespace fedq::claims
