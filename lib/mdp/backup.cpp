#include "backup.hpp"

#include <algorithm>
#include <numeric>

#include "fedq/core/progress.hpp"
#include "fedq/mdp/evaluate.hpp"

namespace fedq {

std::optional<unsigned long> word_denominator(const Law<Rational>& law) {
  unsigned long common = 1;
  for (const auto& outcome : law) {
    const auto* bottom = mpq_denref(fraction_in(outcome));
    if (mpz_fits_ulong_p(bottom) == 0) return std::nullopt;
    const unsigned long own = mpz_get_ui(bottom);
    if (common % own != 0 && __builtin_mul_overflow(common, own / std::gcd(common, own), &common)) return std::nullopt;
  }
  return common;
}

// No probability is above 1, so no numerator is above the denominator.
CommonRow::CommonRow(const Law<Rational>& law) {
  throw_if_cancelled();
  const auto common = word_denominator(law);
  if (!common) {
    wide_ = CommonFractions(law);
    return;
  }
  wide_.denominator = *common;
  words_.reserve(law.size());
  for (const auto& outcome : law) {
    const auto* exact = fraction_in(outcome);
    words_.push_back(*common / mpz_get_ui(mpq_denref(exact)) * mpz_get_ui(mpq_numref(exact)));
  }
}

void Backup::apply(int step, std::span<const Rational> next_values, Solution& solution) const {
  const Shape shape = mdp_.shape;
  const CommonFractions values(next_values);
  Rational mean;
  auto* exact_mean = mean.backend().data();
  for (int cell = shape.cell(step, 0); cell < shape.cell(step + 1, 0); ++cell) {
    throw_if_cancelled();
    const int first = shape.triple(cell, 0);
    for (int triple = first; triple < first + shape.actions; ++triple) {
      const Law<Rational>& law = mdp_.next(triple);
      const Rational* expected = &next_values[law.front().state];
      if (law.size() > 1) {
        const CommonRow& row = rows_[triple % rows_.size()];
        mpz_set_ui(mpq_numref(exact_mean), 0);
        for (std::size_t j = 0; j < law.size(); ++j)
          row.add_product(mpq_numref(exact_mean), j, values.numerators[law[j].state]);
        mpz_mul(mpq_denref(exact_mean), row.denominator().backend().data(), values.denominator.backend().data());
        mpq_canonicalize(exact_mean);
        expected = &mean;
      }
      add(solution.q[triple], mdp_.reward(triple), *expected);
    }
    const auto row = std::span(solution.q).subspan(first, shape.actions);
    const auto best = std::ranges::max_element(row);
    solution.policy[cell] = shape.playable(cell, static_cast<int>(best - row.begin()));
    solution.v[cell] = *best;
  }
}

Solution Backup::blank(int value_rows) const {
  const Shape shape = mdp_.shape;
  const auto zeros = [](int size) {
    std::vector<Rational> table;
    table.reserve(size);
    while (std::ssize(table) < size) {
      throw_if_cancelled();  // each is an allocation, and there can be tens of millions
      table.resize(std::min<std::size_t>(size, table.size() + 4096));
    }
    return table;
  };
  return {.shape = shape,
          .q = zeros(shape.triples()),
          .v = zeros(shape.cell(value_rows, 0)),
          .policy = Policy(shape.cells())};
}

void Backup::summarise(Solution& solution) const {
  solution.value = expectation(mdp_.initial, solution.v);
  Rational gap;
  for (int cell = 0; cell < mdp_.shape.cells(); ++cell) {
    throw_if_cancelled();
    const Rational* runner_up = nullptr;
    for (const Rational& q : std::span(solution.q).subspan(mdp_.shape.triple(cell, 0), mdp_.shape.actions)) {
      if (mpq_equal(q.backend().data(), solution.v[cell].backend().data()) != 0) continue;
      if (runner_up == nullptr || q > *runner_up) runner_up = &q;
    }
    if (runner_up == nullptr) continue;
    subtract(gap, solution.v[cell], *runner_up);
    if (!solution.min_gap || gap < *solution.min_gap) solution.min_gap = gap;
  }
}

}  // namespace fedq
