#include "topics.hpp"

namespace fedq::claims {
namespace {

/// For each step, the sum over its visits with N^k below `end` of term(N^k).
std::vector<Real> early_sums(const Path& path, Count end, std::invocable<Count> auto term) {
  std::vector<Real> sums(path.facts->shape.horizon);
  for (const Block& block : path.blocks) {
    if (block.before < end) sums[block.step] += block.visits * Real(term(block.before));
  }
  return sums;
}

void bound_each_step(const Path& path, const std::vector<Real>& sums, const Real& bound, const Real& per_visit,
                     Judge& judge) {
  for (int step = 0; step < std::ssize(sums); ++step)
    judge.at({.step = step}).at_most(sums[step], bound, per_visit * path.episodes());
}

/// The last term of Y in (45), without its factor sqrt(H^3 iota).
std::vector<Real> inverse_root_sums(const Path& path) {
  return early_sums(path, path.facts->parameters.agents,
                    [&](Count n) { return n == 0 ? Real() : 1 / sqrt(path.facts->lift(n)); });
}

Claim few_visits_below_m() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    bound_each_step(path, early_sums(path, f.parameters.agents, [](Count n) { return n > 0; }), 2 * f.M * f.S * f.A, 1,
                    judge);
  };
  return sure_claim("eq-20", "Equation (20)", "At each step at most 2 M S A visits have 0 < N < M.",
                    {paper_trigger, several_agents}, check);
}

Claim concavity() {
  const auto check = [](Judge& judge, Count y, Count more, Count eighths) {
    const Real alpha = Real(eighths) / 8;
    const Real x = y + more;
    judge.at_most(more / pow(x, alpha), (pow(x, 1 - alpha) - pow(Real(y), 1 - alpha)) / (1 - alpha));
  };
  return {"eq-22", "Equation (22)", "(x - y) / x^a <= (x^(1-a) - y^(1-a)) / (1 - a) for x = y + j and a = k/8.",
          Kind::sure, for_all({{"y", 0, 1'000'000'000}, {"j", 1, 1'000'000'000}, {"k", 0, 7}}, check)};
}

// The first inequality says (N + n)^alpha <= (2 N)^alpha. It can be met with equality, so it is judged in that form.
Claim one_block_of_powers() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    for (const Block& block : path.blocks) {
      if (block.before < f.parameters.agents) continue;
      judge.at(block).at_most(block.after(), 2 * Real(block.before));
      // At alpha = 1/2, sqrt(N + n) - sqrt(N) is n over their sum, which loses no digits.
      const Real root = sqrt(f.lift(block.after()));
      judge.require(1 / root <= 2 / (root + sqrt(f.lift(block.before))), "the second inequality, at alpha = 1/2,");
    }
  };
  return sure_claim("eq-23", "Equation (23)",
                    "Once N >= M, n / N^a <= 2^a n / (N + n)^a <= 2^a ((N + n)^(1-a) - N^(1-a)) / (1 - a).",
                    {paper_trigger}, check);
}

/// x^(quarters / 4), by square roots.
Real quarter_power(const Real& x, int quarters) { return quarters == 0 ? 1 : pow(sqrt(sqrt(x)), quarters); }

Claim blocks_of_powers() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    for (const int quarters : {1, 2, 3}) {
      const Real factor = 4 * quarter_power(f.lift(2), quarters) / (4 - quarters);
      std::vector<Real> sums(f.shape.triples());
      std::vector<Count> visits(f.shape.triples());
      for (const Block& block : path.blocks) {
        if (block.before < f.parameters.agents) continue;
        sums[block.triple] += block.visits / quarter_power(f.lift(block.before), quarters);
        judge.at(block).at_most(sums[block.triple],
                                factor * quarter_power(f.lift(visits[block.triple] += block.visits), 4 - quarters));
      }
    }
  };
  return sure_claim(
      "eq-24", "Equation (24)",
      "Over a triple's first blocks with N >= M, sum n / N^a <= 2^a (sum n)^(1-a) / (1 - a), for a = 1/4, 1/2, 3/4.",
      {paper_trigger}, check);
}

/// Lemma E.3 for the hardest weights of a given size: 1 on the visits with 0 < N <= cutoff.
void judge_weighted_sums(const Path& path, int quarters, Judge& judge) {
  const Facts& f = *path.facts;
  constexpr int cutoffs = 11;  // powers of 64
  struct Sums {
    Real all;
    Real early;
    Count weight = 0;
  };
  std::vector<std::array<Sums, cutoffs>> bands(f.shape.horizon);
  for (const Block& block : path.blocks) {
    if (block.before == 0) continue;
    Sums& band = bands[block.step].at(std::bit_width(static_cast<std::uint64_t>(block.before)) / 6);
    const Real term = block.visits / quarter_power(f.lift(block.before), quarters);
    band.all += term;
    if (block.before < f.parameters.agents) band.early += term;
    band.weight += block.visits;
  }
  for (int step = 0; step < f.shape.horizon; ++step) {
    Sums sums;
    for (const Sums& band : bands[step]) {
      if (band.weight == 0) continue;
      sums = {sums.all + band.all, sums.early + band.early, sums.weight + band.weight};
      const Real psi = quarters == 0 ? Real(sums.weight)
                                     : 4 * quarter_power(f.lift(2 * f.S * f.A), quarters) *
                                           quarter_power(f.lift(sums.weight), 4 - quarters) / (4 - quarters);
      judge.at({.step = step}).at_most(sums.all, sums.early + psi);
      judge.at_most(sums.early, 2 * f.M * f.S * f.A);
    }
  }
}

Claim weighted_sums() {
  const auto check = [](const Path& path, Judge& judge) {
    for (const int quarters : {0, 2, 3}) judge_weighted_sums(path, quarters, judge);
  };
  return sure_claim("lemma-e.3", "Lemma E.3",
                    "sum w / N^a <= its part over 0 < N < M, itself at most 2 M S A |w|_inf, plus 2^a (S A |w|_inf)^a "
                    "|w|_1^(1-a) / (1 - a).",
                    {paper_trigger}, check);
}

Claim few_first_visits() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    bound_each_step(path, early_sums(path, 1, [](Count) { return 1; }), f.M * f.S * f.A, 1, judge);
  };
  return sure_claim("eq-46", "Equation (46)", "At each step at most M S A visits have N = 0.", {paper_trigger}, check);
}

Claim few_visits_below_i0() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const Real bound = f.H * f.S * f.A * (f.parameters.i0() + f.M);
    bound_each_step(path, early_sums(path, f.parameters.i0(), [&](Count) { return f.H; }), bound, f.H, judge);
    judge.require(bound <= 5 * f.M * pow(f.H, 3) * f.S * f.A, "H S A (i0 + M) <= 5 M H^3 S A");
  };
  return sure_claim("eq-47", "Equation (47)",
                    "At each step, H times the visits with N < i0 is at most H S A (i0 + M) <= 5 M H^3 S A.",
                    {paper_trigger}, check);
}

Claim early_bonuses() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    bound_each_step(path, inverse_root_sums(path), 2 * f.M * f.S * f.A, 1, judge);
  };
  return sure_claim("eq-48", "Equation (48)",
                    "At each step, the sum of 1 / sqrt(N) over visits with 0 < N < M is at most 2 M S A.",
                    {paper_trigger, several_agents}, check);
}

Claim burn_in() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const Real& root = path.shared<Constants>().root;
    Real total;
    for (const Real& sum : early_sums(path, f.parameters.i0(), [&](Count) { return f.H; })) total += sum;
    for (const Real& sum : inverse_root_sums(path)) total += root * sum;
    const Real scale = f.M * f.H * f.S * f.A;
    judge.at_most(total, scale * (5 * pow(f.H, 3) + 2 * root),
                  (f.parameters.agents > 1 ? f.H + root : f.H) * path.steps());
    judge.constant(total, scale * (pow(f.H, 3) + root));
  };
  return {"eq-42", "Equation (42)",
          "The terms Y of all visits sum to at most 5 M H^4 S A + 2 M H^(5/2) S A sqrt(iota).", Kind::big_o,
          OnPaths{.hypotheses = {paper_trigger}, .check = check}};
}

Claim size_of_iota() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const Real size = 2 * f.S * f.A * f.H;
    const Real iota = log(size * f.t1 * f.t1);
    judge.at_most(iota, 2 * log(size * f.t1));
    if (path.is_complete) judge.at_most(log(size * f.t1), log(size * (2 * Real(path.steps()) + f.M * f.H * f.S * f.A)));
  };
  return sure_claim(
      "eq-49", "Equations (49) and (80)",
      "With delta = 1/T1, iota <= 2 ln(2 S A H T1) <= 2 ln(2 S A H (2 T-hat + M H S A)); adding ln M gives "
      "the like bound on iota'.",
      {paper_trigger, known_t0}, check);
}

}  // namespace

Claims visit_sum_claims() {
  return {few_visits_below_m(), concavity(),           one_block_of_powers(), blocks_of_powers(), weighted_sums(),
          few_first_visits(),   few_visits_below_i0(), early_bonuses(),       burn_in(),          size_of_iota()};
}

}  // namespace fedq::claims
