#include <algorithm>
#include <cmath>

#include "fedq/number/text.hpp"
#include "reader.hpp"

namespace fedq {
namespace {

constexpr Count largest_denominator = 1'000'000;

/// A quick test that rules out nearly every measured value. Above 1 it abstains. Up to 1, a fraction p/q within
/// 2^-51 is closer than 1/(2 q^2), so by Legendre's theorem it is a convergent of any point that near.
bool may_be_simple(double size) {
  if (size > 1) return true;
  auto top = static_cast<std::uint64_t>(std::ldexp(size, 62));
  std::uint64_t bottom = std::uint64_t{1} << 62;
  std::uint64_t before = 1;
  std::uint64_t denominator = 0;
  // After a convergent p/q, the remainder is 2^62 |q x - p|.
  while (bottom > denominator << 13) {
    const std::uint64_t quotient = top / bottom;
    top = std::exchange(bottom, top % bottom);
    before = std::exchange(denominator, before + quotient * denominator);
    if (denominator > largest_denominator) return false;
  }
  return true;
}

}  // namespace

Rational ModelNumbers::number(json::Value value) {
  Rational written = value.rational();
  if (value.kind() != json::Kind::decimal || !may_be_simple(std::abs(value.nearest_double()))) return written;
  const Rational size = abs(written);
  const Rational radius = greater<Rational>(size, 1) / (Count{1} << 51);
  if (size <= radius || denominator(size) == 1) return written;
  const Rational simple = simplest_between(size - radius, size + radius);
  return denominator(simple) > largest_denominator ? written : simple * written.sign();
}

Law<Rational> ModelNumbers::law(json::Value row, std::span<const std::pair<int, json::Value>> entries,
                                const Place& place) {
  Law<Rational> listed;
  listed.reserve(entries.size());
  bool rounded = false;
  for (const auto& [state, entry] : entries) {
    const Rational& probability = listed.emplace_back(state, number(entry)).probability;
    if (probability.sign() < 0) entry.refuse("the probability {} is negative", to_text(Real(probability)));

    rounded |= entry.is_bare_number();
  }
  const Rational total = total_probability(listed);
  if (total == 1) return listed;
  const Rational residual = 1 - total;
  if (!rounded || abs(residual) > fraction(1, 1'000'000)) {
    row.refuse("the probabilities of {} sum to {}, not 1", place.state < 0 ? "the start law" : describe(place),
               to_text(Real(total)));
  }
  constexpr auto probability = &Outcome<Rational>::probability;
  const Rational largest = std::ranges::max_element(listed, {}, probability)->probability;
  const Rational share = residual / std::ranges::count(listed, largest, probability);
  for (auto& outcome : listed) {
    if (outcome.probability == largest) outcome.probability += share;
  }
  ++adjusted_rows_;
  largest_residual_ = greater(largest_residual_, abs(residual));
  return listed;
}

Law<Rational> ModelNumbers::row(json::Value row, int states, const Place& place) {
  entries_.clear();
  bool has_bare_zero = false;
  row.for_each_in_row(states, [&](int state, json::Value entry) {
    // The zeros of a dense table are most of it, and one stands for all.
    if (entry.is_bare_zero() && std::exchange(has_bare_zero, true)) return;
    entries_.emplace_back(state, entry);
  });
  return merged(law(row, entries_, place));
}

void ModelNumbers::report(std::vector<std::string>& notes) const {
  if (adjusted_rows_ == 0) return;
  notes.push_back(fmt::format("rows of probabilities adjusted to sum to 1: {}, by at most {:.2g}", adjusted_rows_,
                              to_double(largest_residual_)));
}

}  // namespace fedq
