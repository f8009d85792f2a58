#pragma once

#include <span>

#include "fedq/core/progress.hpp"
#include "fedq/mdp/solution.hpp"

namespace fedq {

inline mpq_srcptr fraction_in(const Rational& value) { return value.backend().data(); }
inline mpq_srcptr fraction_in(const Outcome<Rational>& outcome) { return fraction_in(outcome.probability); }

/// The least common denominator, if it fits in a word.
std::optional<unsigned long> word_denominator(const Law<Rational>& law);

Integer common_denominator(const std::ranges::sized_range auto& items) {
  throw_if_cancelled();
  if constexpr (std::same_as<decltype(items), const Law<Rational>&>) {
    if (const auto word = word_denominator(items)) return *word;
  }
  Integer result = 1;
  auto* common = result.backend().data();
  for (const auto& item : items) {
    const auto* own = mpq_denref(fraction_in(item));
    if (mpz_divisible_p(common, own) == 0) mpz_lcm(common, common, own);
  }
  return result;
}

/// Fractions over their least common denominator, so that a sum of products needs one gcd and not one per term.
struct CommonFractions {
  std::vector<Integer> numerators;
  Integer denominator;

  CommonFractions() = default;
  explicit CommonFractions(const std::ranges::sized_range auto& items) : denominator(common_denominator(items)) {
    numerators.reserve(items.size());
    for (const auto& item : items) {
      auto* scaled = numerators.emplace_back().backend().data();
      mpz_divexact(scaled, denominator.backend().data(), mpq_denref(fraction_in(item)));
      mpz_mul(scaled, scaled, mpq_numref(fraction_in(item)));
    }
  }
};

/// A law over its common denominator. Most have numerators that fit in words, which need no allocation.
class CommonRow {
 public:
  explicit CommonRow(const Law<Rational>& law);

  [[nodiscard]] const Integer& denominator() const { return wide_.denominator; }
  /// Adds `factor` times the numerator of outcome j to `sum`.
  void add_product(mpz_ptr sum, std::size_t j, const Integer& factor) const {
    words_.empty() ? mpz_addmul(sum, factor.backend().data(), wide_.numerators[j].backend().data())
                   : mpz_addmul_ui(sum, factor.backend().data(), words_[j]);
  }

 private:
  std::vector<unsigned long> words_;
  CommonFractions wide_;
};

/// The Bellman optimality equation (3), one step at a time.
class Backup {
 public:
  explicit Backup(const Tables<Rational>& mdp) : mdp_(mdp), rows_(mdp.transitions.begin(), mdp.transitions.end()) {}

  /// Sets Q = r + P `next_values` at `step`, and V and the policy from it.
  void apply(int step, std::span<const Rational> next_values, Solution& solution) const;

  /// A solution with room for `value_rows` rows of V.
  [[nodiscard]] Solution blank(int value_rows) const;

  /// Sets the value under the start law and the minimum gap.
  void summarise(Solution& solution) const;

 private:
  const Tables<Rational>& mdp_;
  std::vector<CommonRow> rows_;
};

/// `solve`, for a discounted model.
Solution policy_iteration(const DiscountedMdp& mdp, const Progress& progress);

}  // namespace fedq
