#include "topics.hpp"

// The proof of Lemma F.3 hands the weight of each visit with N >= i0 back to the earlier visits of its triple, in
// shares eta-tilde, and each of those passes what it gets to the next step of its episode.
namespace fedq::claims {
namespace {

/// No bound here is attained, and exact weights would lengthen with every block that they are handed through.
Real enclosed(const Path& path, const Real& x) { return lift(x, std::min(path.facts->precision, Precision::interval)); }

/// The blocks of each step, latest first.
struct BlocksByStep : std::vector<std::vector<const Block*>> {
  explicit BlocksByStep(const Path& path) : vector(path.facts->shape.horizon + 1) {
    for (auto block = path.blocks.rbegin(); block != path.blocks.rend(); ++block) at(block->step).push_back(&*block);
  }
};

struct HandedBack {
  Real total;
  Real most;  // on one visit
  Place place_of_most;
};

/// Weights on the visits of one step, kept as the total of each block.
class StepWeights {
 public:
  explicit StepWeights(const Path& path) : path_(path), by_block_(path.blocks.size()) {}

  [[nodiscard]] std::span<const Block* const> blocks() const { return path_.shared<BlocksByStep>()[step_]; }
  Real& operator[](const Block& block) { return by_block_[path_.index_of(block)]; }

  /// Gives each visit of the step the weight `each`.
  void start(int step, Count each) {
    step_ = step;
    for (const Block* block : blocks()) (*this)[*block] = each * block->visits;
  }

  /// Leaves the weights on the next step.
  HandedBack hand_back() {
    const auto& [kept_by_block, share] = path_.shared<Weights>();
    const Parameters& parameters = path_.facts->parameters;
    const auto givers = blocks();
    start(step_ + 1, 0);
    HandedBack handed;
    std::vector<Real> owed(parameters.shape.pairs());  // to the end of the triple's latest block not yet seen
    for (const Block* block : givers) {
      Real& pool = owed[block->triple % owed.size()];
      for (int i = block->first_visit; i < block->end_visit && pool.bracket().high > 0; ++i) {
        const Visits& visits = path_.all_visits[i];
        const Real each = pool * enclosed(path_, share[i]);
        if (!certainly(each <= handed.most)) {
          handed.most = greater(handed.most, each);
          handed.place_of_most = *block;
        }
        const Real all = each * visits.count;
        handed.total += all;
        if (visits.next_block >= 0) by_block_[visits.next_block] += all;
      }
      pool *= enclosed(path_, kept_by_block[path_.index_of(*block)]);
      if (block->before >= parameters.i0()) pool += (*this)[*block];
    }
    return handed;
  }

 private:
  const Path& path_;
  std::vector<Real> by_block_;
  int step_ = 0;
};

/// By step, weight 1 on every visit, handed back once. Handing back is monotone, so no weights up to 1 give more.
struct FromAllVisits : std::vector<HandedBack> {
  explicit FromAllVisits(const Path& path) {
    StepWeights weights(path);
    for (int step = 0; step < path.facts->shape.horizon; ++step) {
      weights.start(step, 1);
      push_back(weights.hand_back());
    }
  }
};

bool reaches_i0(const Path& path, Judge& judge) {
  judge.skip("no triple was visited after reaching i0");
  return std::ranges::any_of(path.shared<FromAllVisits>(),
                             [](const HandedBack& handed) { return certainly(handed.most > 0); });
}

void bound_largest_weight(const Path& path, const Real& bound, Judge& judge) {
  if (!reaches_i0(path, judge)) return;
  for (const HandedBack& handed : path.shared<FromAllVisits>())
    judge.at(handed.place_of_most)
        .sides("the largest weight handed back to a visit", "its bound")
        .at_most(handed.most, bound);
}

Claim total_weight_does_not_grow() {
  const auto check = [](const Path& path, Judge& judge) {
    if (!reaches_i0(path, judge)) return;
    for (int step = 0; step < path.facts->shape.horizon; ++step) {
      judge.at({.step = step})
          .sides("the weight handed back", "the weight before")
          .at_most(path.shared<FromAllVisits>()[step].total, path.episodes());
    }
  };
  return sure_claim("eq-31", "Equation (31)", "Handing weights back does not raise their sum.",
                    {paper_trigger, paper_weights, exact}, check);
}

Claim largest_weight_grows_little() {
  const auto check = [](const Path& path, Judge& judge) { bound_largest_weight(path, exp(3 / path.facts->H), judge); };
  return sure_claim("eq-32", "Equation (32)", "Handing weights back raises the largest by a factor of at most e^(3/H).",
                    {paper_trigger, paper_weights}, check);
}

Claim one_visit_gets_little() {
  const auto check = [](const Path& path, Judge& judge) {
    const Real step = 1 / path.facts->H;
    bound_largest_weight(path, exp(step) * (1 + step), judge);
  };
  return sure_claim("eq-34", "Equation (34)",
                    "For each visit i, sum_k n^k eta-tilde_i^{N^k} over later rounds with N^k >= i0 is at most "
                    "e^(1/H) (1 + 1/H); the paper has e^(3/H).",
                    {paper_trigger, paper_weights}, check);
}

Claim repeated_handing_back() {
  const auto check = [](const Path& path, Judge& judge) {
    if (!reaches_i0(path, judge)) return;
    const Facts& f = *path.facts;
    const int horizon = f.shape.horizon;
    StepWeights weights(path);
    // Each start costs a pass over the path, so a long horizon has only some of its steps tried.
    if (horizon >= 16) judge.only("from at most 16 of the steps");
    for (int first = 0; first < horizon; first += 1 + horizon / 16) {
      weights.start(first, 1);
      for (int depth = 1; depth < horizon && first + depth <= horizon; ++depth) {
        const HandedBack handed = weights.hand_back();
        judge.at(handed.place_of_most)
            .sides("the largest weight after d steps", "e^(3d/H)")
            .at_most(handed.most, exp(3 * depth / f.H));
        judge.require(exp(3 * depth / f.H) < 27, "e^(3d/H) < 27");
      }
    }
  };
  return sure_claim("eq-40", "Equation (40)",
                    "Weights that total at most 1, handed back d < H times, total at most e^(3d/H) < 27 on any visit.",
                    {paper_trigger, paper_weights}, check);
}

/// By block, the sum of the handed-back weights times Y that comes of weight 1 on one of its visits. Below i0 that is
/// its own Y. From i0 on the weight goes to the triple's earlier visits in shares eta-tilde, and on to their next step,
/// so it is the eta-tilde mean of this quantity at those next visits. That can be kept up as the path goes on.
class BurnIn : public std::vector<Real> {
 public:
  explicit BurnIn(const Path& path) : means_(path) { add(path); }

  void add(const Path& path) {
    const Facts& f = *path.facts;
    const auto& [kept_by_block, share] = path.shared<Weights>();
    const Real& lambda = path.shared<Constants>().lambda;
    assign(path.blocks.size(), 0);
    for (const Round& round : path.rounds) {
      for (int index = round.end_block - 1; index >= round.first_block; --index) {  // later steps first
        const Block& block = path.blocks[index];
        Real& mean = means_[block.triple];
        const bool few = block.before > 0 && block.before < f.parameters.agents;
        at(index) = block.before >= f.parameters.i0() ? mean : f.H + (few ? lambda / sqrt(f.lift(block.before)) : 0);
        mean *= enclosed(path, kept_by_block[index]);
        for (int i = block.first_visit; i < block.end_visit; ++i) {
          const Visits& visits = path.all_visits[i];
          if (visits.next_block >= 0) mean += enclosed(path, share[i]) * visits.count * at(visits.next_block);
        }
      }
    }
  }

 private:
  ByTriple<Real> means_;
};

/// Lemma F.3 with the constants of X3, for weight 1 on the `chosen` visits of one step.
void judge_weighted_error(const Path& path, const std::string& name, int step, std::predicate<const Block&> auto chosen,
                          Judge& judge) {
  const Facts& f = *path.facts;
  const auto& constants = path.shared<Constants>();
  const auto& handed_back = path.shared<BurnIn>();
  // `unlearnt` is the error of a Q that stays at H.
  auto& [error, count, burn_in, unlearnt] = judge.running<std::array<Real, 4>>(name);
  for (const Block& block : path.blocks) {
    if (block.step != step || !chosen(block)) continue;
    error += f.lift(block.visits) * enclosed(path, path.error(block));
    count += block.visits;
    burn_in += block.visits * handed_back[path.index_of(block)];
    unlearnt += f.lift(block.visits) * enclosed(path, f.H - f.lift(f.q_star[block.triple]));
  }
  if (!path.ends_here || certainly(count <= 0)) return;
  const Real size = sqrt(f.lift(f.S * f.A * count));
  judge.at({.step = step})
      .sides("sum w (Q - Q*)", "its explicit bound")
      .at_most(error, sqrt(Real(8)) * (exp(Real(1)) - 1) * (f.H - step) * constants.lambda * size + burn_in, unlearnt);
  judge.constant(error, f.H * constants.root * size + burn_in);
}

Claim weighted_errors() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const auto every_visit = [](const Block&) { return true; };
    judge_weighted_error(path, "first step", 0, every_visit, judge);
    judge_weighted_error(path, "last step", f.shape.horizon - 1, every_visit, judge);
    judge_weighted_error(path, "mistakes", 0, [&](const Block& block) { return !f.is_optimal(block.triple); }, judge);
  };
  return {"lemma-f.3", "Lemma F.3",
          "sum w (Q - Q*) at step h is at most 2 sqrt(2) (e - 1) (H - h + 1) Lambda sqrt(S A |w|_inf |w|_1), plus the "
          "handed-back weights times Y.",
          Kind::big_o,
          OnPaths{.hypotheses = {paper_bonus, paper_trigger, every_table, paper_weights}, .given = g1, .check = check}};
}

}  // namespace

// The largest weight is found by going back through all earlier rounds, so of a long path only the start is judged.
Claims hand_back_claims() {
  return {total_weight_does_not_grow(), reading(Reads::start, largest_weight_grows_little()),
          reading(Reads::start, one_visit_gets_little()), reading(Reads::start, repeated_handing_back()),
          streamed(weighted_errors())};
}

}  // namespace fedq::claims
