#include "topics.hpp"

namespace fedq::claims {
namespace {

/// For each step, sums over its visits with a small N = N^k.
struct EarlySums {
  explicit EarlySums(const Path& path)
      : first(path.facts->shape.horizon), below_m(first), inverse_roots(first), unlearnt(first) {
    add(path);
  }
  void add(const Path& path) {
    const Facts& f = *path.facts;
    for (const Block& block : path.blocks) {
      if (block.before < f.parameters.i0()) unlearnt[block.step] += block.visits * f.H;
      if (block.before == 0) first[block.step] += block.visits;
      if (block.before == 0 || block.before >= f.parameters.agents) continue;
      below_m[block.step] += block.visits;
      inverse_roots[block.step] += block.visits * (1 / sqrt(f.lift(block.before)));
    }
  }

  std::vector<Real> first;          // of 1, where N = 0
  std::vector<Real> below_m;        // of 1, where 0 < N < M
  std::vector<Real> inverse_roots;  // of 1 / sqrt(N) there: the last term of Y in (45), without sqrt(H^3 iota)
  std::vector<Real> unlearnt;       // of H, where N < i0
};

void bound_each_step(const Path& path, const std::vector<Real>& sums, const Real& bound, const Real& per_visit,
                     Judge& judge) {
  for (int step = 0; step < std::ssize(sums); ++step)
    judge.at({.step = step})
        .sides("the sum over a step's early visits", "its bound")
        .at_most(sums[step], bound, per_visit * path.episodes());
}

Claim few_visits_below_m() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    bound_each_step(path, path.shared<EarlySums>().below_m, 2 * f.M * f.S * f.A, 1, judge);
  };
  return sure_claim("eq-20", "Equation (20)", "At each step at most 2 M S A visits have 0 < N < M.",
                    {paper_trigger, several_agents}, check);
}

Claim concavity() {
  const auto check = [](Judge& judge, Count y, Count more, Count eighths) {
    const Real alpha = Real(eighths) / 8;
    const Real x = y + more;
    judge.sides("(x - y) / x^a", "(x^(1-a) - y^(1-a)) / (1 - a)")
        .at_most(more / pow(x, alpha), (pow(x, 1 - alpha) - pow(Real(y), 1 - alpha)) / (1 - alpha));
  };
  return {"eq-22", "Equation (22)", "(x - y) / x^a <= (x^(1-a) - y^(1-a)) / (1 - a) for x = y + j and a = k/8.",
          Kind::sure,
          for_all({{"y", 0, 1'000'000'000, {0, 1'000'000'000'000'000'000}},
                   {"j", 1, 1'000'000'000, {0, 1'000'000'000'000'000'000}},
                   {"k", 0, 7, {-800, 800}}},
                  check)};
}

// The first inequality says (N + n)^a <= (2 N)^a. It can be met with equality, so it is judged in that form.
Claim one_block_of_powers() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    constexpr std::array parts{"a = 1/4", "a = 1/2", "a = 3/4"};
    const Real root_of_two = sqrt(sqrt(f.lift(2)));
    for (const Block& block : path.blocks) {
      if (block.before < f.parameters.agents) continue;
      // With u^4 = (N + n) / N and a = k/4, divide all by n / N^a. What is left of the difference of powers is
      // (u^(4-k) - 1) / (u^4 - 1), a ratio of two geometric sums, which loses no digits.
      const Real u = sqrt(sqrt(f.lift(block.after()) / block.before));
      const std::array<Real, 4> sums{1, 1 + u, 1 + u * (1 + u), (1 + u) * (1 + u * u)};
      Real two_to_a = 1;
      Real u_to_k = 1;
      for (int k = 1; k <= 3; ++k) {
        const Real difference = 4 * sums.at(3 - k) / ((4 - k) * sums.back());
        two_to_a *= root_of_two;
        u_to_k *= u;
        judge.at(block)
            .part(parts.at(k - 1))
            .sides("1", "the ratio of the last side of (23) to its first")
            .at_most(1, two_to_a * difference);
        judge.require(1 <= u_to_k * difference, "the second inequality");
      }
      judge.at(block).sides("N + n", "2 N").at_most(block.after(), 2 * Real(block.before));
    }
  };
  return sure_claim(
      "eq-23", "Equation (23)",
      "Once N >= M, n / N^a <= 2^a n / (N + n)^a <= 2^a ((N + n)^(1-a) - N^(1-a)) / (1 - a), at a = 1/4, 1/2 and 3/4.",
      {paper_trigger}, check);
}

/// x^(quarters / 4), by square roots.
Real quarter_power(const Real& x, int quarters) { return quarters == 0 ? 1 : pow(sqrt(sqrt(x)), quarters); }

Claim blocks_of_powers() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    for (const int quarters : {1, 2, 3}) {
      const Real factor = 4 * quarter_power(f.lift(2), quarters) / (4 - quarters);
      auto& totals = judge.running<ByTriple<std::pair<Real, Count>>>(fmt::format("a = {}/4", quarters), path);
      for (const Block& block : path.blocks) {
        if (block.before < f.parameters.agents) continue;
        auto& [sum, visits] = totals[block.triple];
        sum += block.visits / quarter_power(f.lift(block.before), quarters);
        judge.at(block)
            .sides("sum n / N^a", "2^a (sum n)^(1-a) / (1 - a)")
            .at_most(sum, factor * quarter_power(f.lift(visits += block.visits), 4 - quarters));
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
  auto& bands =
      judge.running<std::vector<std::array<Sums, cutoffs>>>(fmt::format("a = {}/4", quarters), f.shape.horizon);
  for (const Block& block : path.blocks) {
    if (block.before == 0) continue;
    Sums& band = bands[block.step].at(std::bit_width(static_cast<std::uint64_t>(block.before)) / 6);
    const Real term = block.visits / quarter_power(f.lift(block.before), quarters);
    band.all += term;
    if (block.before < f.parameters.agents) band.early += term;
    band.weight += block.visits;
  }
  for (int step = 0; path.ends_here && step < f.shape.horizon; ++step) {
    Sums sums;
    for (const Sums& band : bands[step]) {
      if (band.weight == 0) continue;
      sums = {sums.all + band.all, sums.early + band.early, sums.weight + band.weight};
      const Real psi = quarters == 0 ? Real(sums.weight)
                                     : 4 * quarter_power(f.lift(2 * f.S * f.A), quarters) *
                                           quarter_power(f.lift(sums.weight), 4 - quarters) / (4 - quarters);
      judge.at({.step = step})
          .sides("sum w / N^a", "its early part plus the power of |w|_1")
          .at_most(sums.all, sums.early + psi);
      judge.sides("the part of sum w / N^a with N < M", "2 M S A").at_most(sums.early, 2 * f.M * f.S * f.A);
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
    bound_each_step(path, path.shared<EarlySums>().first, f.M * f.S * f.A, 1, judge);
  };
  return sure_claim("eq-46", "Equation (46)", "At each step at most M S A visits have N = 0.", {paper_trigger}, check);
}

Claim few_visits_below_i0() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const Real bound = f.H * f.S * f.A * (f.parameters.i0() + f.M);
    bound_each_step(path, path.shared<EarlySums>().unlearnt, bound, f.H, judge);
    judge.require(bound <= 5 * f.M * pow(f.H, 3) * f.S * f.A, "H S A (i0 + M) <= 5 M H^3 S A");
  };
  return sure_claim("eq-47", "Equation (47)",
                    "At each step, H times the visits with N < i0 is at most H S A (i0 + M) <= 5 M H^3 S A.",
                    {paper_trigger}, check);
}

Claim early_bonuses() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    bound_each_step(path, path.shared<EarlySums>().inverse_roots, 2 * f.M * f.S * f.A, 1, judge);
  };
  return sure_claim("eq-48", "Equation (48)",
                    "At each step, the sum of 1 / sqrt(N) over visits with 0 < N < M is at most 2 M S A.",
                    {paper_trigger, several_agents}, check);
}

Claim burn_in() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const Real& root = path.shared<Constants>().root;
    Real unlearnt;
    for (const Real& sum : path.shared<EarlySums>().unlearnt) unlearnt += sum;
    Real bonuses;
    for (const Real& sum : path.shared<EarlySums>().inverse_roots) bonuses += root * sum;
    const Real scale = f.M * f.H * f.S * f.A;
    judge.sides("the sum of the terms Y", "5 M H^4 S A + 2 M H^(5/2) S A sqrt(iota)")
        .at_most(unlearnt + bonuses, scale * (5 * pow(f.H, 3) + 2 * root),
                 (f.parameters.agents > 1 ? f.H + root : f.H) * path.steps());
    judge.constant(unlearnt, scale * pow(f.H, 3));
    judge.constant(bonuses, scale * root);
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
    judge.sides("iota", "2 ln(2 S A H T1)").at_most(iota, 2 * log(size * f.t1));
    if (!path.is_complete) return;
    judge.part("(49)")
        .sides("ln(2 S A H T1)", "ln(2 S A H (2 T-hat + M H S A))")
        .at_most(log(size * f.t1), log(size * (2 * Real(path.steps()) + f.M * f.H * f.S * f.A)));
    judge.part("(80)")
        .sides("iota'", "its bound in terms of T-hat")
        .at_most(path.shared<Constants>().iota_prime,
                 log(f.M * size * path.steps() / f.delta) + log(3 * f.M * f.H * f.S * f.A));
  };
  return sure_claim("eq-49", "Equations (49) and (80)",
                    "With delta = 1/T1, iota <= 2 ln(2 S A H T1) <= 2 ln(2 S A H (2 T-hat + M H S A)). For any delta, "
                    "iota' <= ln(2 M S A H T-hat / delta) + ln(3 M S A H).",
                    {paper_trigger, known_t0}, check);
}

}  // namespace

Claims visit_sum_claims() {
  return {at_the_end<Path, EarlySums>(few_visits_below_m()),
          concavity(),
          streamed(one_block_of_powers()),
          streamed(blocks_of_powers()),
          streamed(weighted_sums()),
          at_the_end<Path, EarlySums>(few_first_visits()),
          at_the_end<Path, EarlySums>(few_visits_below_i0()),
          at_the_end<Path, EarlySums>(early_bonuses()),
          at_the_end<Path, EarlySums>(burn_in()),
          at_the_end<Path>(size_of_iota())};
}

}  // namespace fedq::claims
