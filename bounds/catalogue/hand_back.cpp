#include "constants.hpp"
#include "events.hpp"
#include "hypotheses.hpp"
#include "weights.hpp"

// The proof of Lemma F.3 hands the weight of each visit with N >= i0 back to the earlier visits of its triple, in
// shares eta-tilde, and each of those passes what it gets to the next step of its episode.
namespace fedq::claims {
namespace {

/// Weights on visits, kept as the total of each block.
using BlockWeights = std::vector<Real>;

/// No bound here is attained, and exact weights would lengthen with every block that they are handed through.
Real enclosed(const Path& path, const Real& x) { return lift(x, std::min(path.facts->precision, Precision::interval)); }

struct HandedBack {
  HandedBack(const Path& path, const BlockWeights& weights)
      : next(path.blocks.size()), total(path.facts->shape.horizon) {
    const auto& [kept_by_block, share] = path.shared<Weights>();
    std::vector<Real> owed(path.facts->shape.triples());  // to the end of the triple's latest block not yet seen
    for (int index = static_cast<int>(path.blocks.size()) - 1; index >= 0; --index) {
      const Block& block = path.blocks[index];
      Real& pool = owed[block.triple];
      for (int i = block.first_visit; i < block.end_visit && pool.bracket().high > 0; ++i) {
        const Visits& visits = path.all_visits[i];
        const Real each = pool * enclosed(path, share[i]);
        if (!certainly(each <= most)) {
          most = greater(most, each);
          place_of_most = block;
        }
        const Real all = each * visits.count;
        total[block.step] += all;
        if (visits.next_block >= 0) next[visits.next_block] += all;
      }
      pool *= enclosed(path, kept_by_block[index]);
      if (block.before >= path.facts->parameters.i0()) pool += weights[index];
    }
  }

  BlockWeights next;
  std::vector<Real> total;  // by step
  Real most;                // on one visit
  Place place_of_most;
};

/// Weight 1 on each visit that is `chosen`.
BlockWeights indicator(const Path& path, std::predicate<const Block&> auto chosen) {
  BlockWeights weights;
  weights.reserve(path.blocks.size());
  for (const Block& block : path.blocks) weights.emplace_back(chosen(block) ? block.visits : 0);
  return weights;
}

/// Weight 1 on every visit, handed back once. Handing back is monotone, so no weights up to 1 give more.
struct FromAllVisits : HandedBack {
  explicit FromAllVisits(const Path& path) : HandedBack(path, indicator(path, [](const Block&) { return true; })) {}
};

bool reaches_i0(const Path& path, Judge& judge) {
  judge.skip("no triple was visited after reaching i0");
  return certainly(path.shared<FromAllVisits>().most > 0);
}

Claim handing_back(std::string id, std::string source, std::string statement, std::vector<Needs> hypotheses,
                   void (*check)(const Path&, Judge&)) {
  return {std::move(id), std::move(source), std::move(statement), Kind::sure,
          OnPaths{.hypotheses = std::move(hypotheses), .check = check}};
}

Claim total_weight_does_not_grow() {
  const auto check = [](const Path& path, Judge& judge) {
    if (!reaches_i0(path, judge)) return;
    for (int step = 0; step < path.facts->shape.horizon; ++step) {
      judge.at({.step = step}).at_most(path.shared<FromAllVisits>().total[step], path.episodes());
    }
  };
  return handing_back("eq-31", "Equation (31)", "Handing weights back does not raise their sum.",
                      {paper_trigger, exact}, check);
}

Claim largest_weight_grows_little() {
  const auto check = [](const Path& path, Judge& judge) {
    if (!reaches_i0(path, judge)) return;
    const auto& handed = path.shared<FromAllVisits>();
    judge.at(handed.place_of_most).at_most(handed.most, exp(3 / path.facts->H));
  };
  return handing_back("eq-32", "Equation (32)",
                      "Handing weights back raises the largest by a factor of at most e^(3/H).", {paper_trigger},
                      check);
}

Claim one_visit_gets_little() {
  const auto check = [](const Path& path, Judge& judge) {
    if (!reaches_i0(path, judge)) return;
    const auto& handed = path.shared<FromAllVisits>();
    const Real step = 1 / path.facts->H;
    judge.at(handed.place_of_most).at_most(handed.most, exp(step) * (1 + step));
  };
  return handing_back("eq-34", "Equation (34)",
                      "For each visit i, sum_k n^k eta-tilde_i^{N^k} over later rounds with N^k >= i0 is at most "
                      "e^(1/H) (1 + 1/H); the paper has e^(3/H).",
                      {paper_trigger}, check);
}

Claim repeated_handing_back() {
  const auto check = [](const Path& path, Judge& judge) {
    if (!reaches_i0(path, judge)) return;
    const Facts& f = *path.facts;
    HandedBack handed = path.shared<FromAllVisits>();
    for (int depth = 1; depth < f.shape.horizon; ++depth) {
      if (depth > 1) handed = HandedBack(path, handed.next);
      judge.at(handed.place_of_most).at_most(handed.most, exp(3 * depth / f.H));
      judge.require(exp(3 * depth / f.H) < 27, "e^(3d/H) < 27");
    }
  };
  return handing_back(
      "eq-40", "Equation (40)",
      "Weights that total at most 1, handed back d < H times, total at most e^(3d/H) < 27 on any visit.",
      {paper_trigger}, check);
}

/// Lemma F.3 with the constants of X3, for weight 1 on the `chosen` visits of one step.
void judge_weighted_error(const Path& path, int step, std::predicate<const Block&> auto chosen, Judge& judge) {
  const Facts& f = *path.facts;
  const auto& constants = path.shared<Constants>();
  BlockWeights weights = indicator(path, [&](const Block& block) { return block.step == step && chosen(block); });
  Real error;
  Real count;
  Real burn_in;
  for (const Block& block : path.blocks) {
    if (weights[path.index_of(block)].bracket().high == 0) continue;
    error += f.lift(block.visits) * enclosed(path, path.error(block));
    count += block.visits;
  }
  if (certainly(count <= 0)) return;
  for (int later = step; later < f.shape.horizon; ++later) {
    for (const Block& block : path.blocks) {
      if (block.step != later || block.before >= f.parameters.i0()) continue;
      const bool few = block.before > 0 && block.before < f.parameters.agents;
      burn_in += weights[path.index_of(block)] * (few ? f.H + constants.lambda / sqrt(f.lift(block.before)) : f.H);
    }
    if (later + 1 < f.shape.horizon) weights = HandedBack(path, weights).next;
  }
  const Real size = sqrt(f.lift(f.S * f.A * count));
  judge.at({.step = step})
      .at_most(error, sqrt(Real(8)) * (exp(Real(1)) - 1) * (f.H - step) * constants.lambda * size + burn_in);
  judge.constant(error / (f.H * constants.root * size + burn_in));
}

Claim weighted_errors() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    for (const int step : {0, f.shape.horizon - 1})
      judge_weighted_error(path, step, [](const Block&) { return true; }, judge);
    judge_weighted_error(path, 0, [&](const Block& block) { return !f.is_optimal(block.triple); }, judge);
  };
  return {"lemma-f.3", "Lemma F.3",
          "sum w (Q - Q*) at step h is at most 2 sqrt(2) (e - 1) (H - h + 1) Lambda sqrt(S A |w|_inf |w|_1), plus the "
          "handed-back weights times Y.",
          Kind::big_o, OnPaths{.hypotheses = {paper_bonus, paper_trigger, every_table}, .given = g1, .check = check}};
}

}  // namespace

Claims hand_back_claims() {
  return {total_weight_does_not_grow(), largest_weight_grows_little(), one_visit_gets_little(), repeated_handing_back(),
          weighted_errors()};
}

}  // namespace fedq::claims
