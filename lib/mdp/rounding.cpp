#include "rounding.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "fedq/core/error.hpp"
#include "fedq/core/progress.hpp"
#include "fedq/mdp/outcomes.hpp"
#include "fedq/number/text.hpp"

namespace fedq {
namespace {

constexpr Count largest_denominator = 1'000'000;
constexpr double largest_screened = 512;

/// What is left when doubles near 1 cancel: tiny, and with only a few bits. A typed 1e-20 has all 53.
bool is_dust(const Rational& x) {
  const auto* exact = x.backend().data();
  if (mpz_sizeinbase(mpq_denref(exact), 2) < mpz_sizeinbase(mpq_numref(exact), 2) + 48) return false;
  const double units = std::ldexp(std::abs(to_double(x)), 64);
  return units >= 1 && units <= 0x1p14 && units == std::floor(units);
}

/// Whether a row of floats can be this far from 1: by 1e-6, or by half a unit for each entry of five or six decimals.
bool is_rounding(const Law<Rational>& listed, const Rational& distance) {
  if (distance <= fraction(1, 1'000'000)) return true;
  const auto entries_within = [&](int scale) {
    return std::ranges::count_if(listed, [&](const Outcome<Rational>& outcome) {
      return !outcome.probability.is_zero() && scale % denominator(outcome.probability) == 0;
    });
  };
  const auto printed = entries_within(1'000'000);
  if (printed == entries_within(10'000) || distance > fraction(1, 1'000)) return false;
  return distance < fraction(printed, printed == entries_within(100'000) ? 200'000 : 2'000'000);
}

[[noreturn]] void refuse_sum(const Rational& total, bool rounded, const Place& place) {
  const std::string row = place.state < 0 ? "the start law" : describe(place);
  if (total.is_zero() && place.state >= 0) {
    refuse("the probabilities of {} sum to 0, not 1; if the state does not have this action, write null for its row",
           row);
  }
  const double distance = std::abs(to_double(total - 1));
  if (distance > 1e-3) refuse("the probabilities of {} sum to {}, not 1", row, to_text(Real(total)));
  refuse("the probabilities of {} sum to {} {} than 1; {}", row,
         distance > 0 ? fmt::format("{:.2g}", distance) : "a trifle", total > 1 ? "more" : "less",
         rounded ? R"(write more decimals, or fractions such as "1/3")"
                 : R"(a string is exact, so write fractions such as "1/3", or leave out the quotes)");
}

/// The shortest decimal that gives x back, without the cost of a general parser and a gcd.
Rational shortest_decimal(double x) {
  if (!std::isfinite(x)) refuse("{} is not a finite number", x);
  std::array<char, 32> text{};
  const char* const end = std::to_chars(text.begin(), text.end(), std::abs(x), std::chars_format::scientific).ptr;
  const char* at = text.data();
  std::uint64_t digits = 0;
  int places = -1;
  for (; *at != 'e'; ++at) {
    if (*at == '.') continue;
    digits = 10 * digits + (*at - '0');
    ++places;
  }
  int exponent = 0;
  std::from_chars(at + (at[1] == '+' ? 2 : 1), end, exponent);
  places -= exponent;
  if (places <= 0) return parse_rational({text.data(), end}) * (x < 0 ? -1 : 1);
  const int twos = std::min(places, std::countr_zero(digits));
  int fives = 0;
  for (digits >>= twos; fives < places && digits % 5 == 0; digits /= 5) ++fives;
  Rational result;
  auto* const exact = result.backend().data();
  mpz_set_si(mpq_numref(exact), static_cast<Count>(digits) * (x < 0 ? -1 : 1));
  mpz_ui_pow_ui(mpq_denref(exact), 5, places - fives);
  mpz_mul_2exp(mpq_denref(exact), mpq_denref(exact), places - twos);
  return result;
}

/// Up to 512, a fraction p/q within 2^-51 max(1, size) is closer than 1/(2 q^2), so by Legendre's theorem it is a
/// convergent of any point that near. This is the q of the first convergent that is nearly so close, or 0 if none is.
Count likely_denominator(double size) {
  const int slack = size > 1 ? 14 + std::ilogb(size) : 13;
  auto top = static_cast<std::uint64_t>((size - std::floor(size)) * 0x1p62);
  std::uint64_t bottom = std::uint64_t{1} << 62;
  std::uint64_t before = 1;
  std::uint64_t denominator = 0;
  // After a convergent p/q, the remainder is 2^62 |q x - p|.
  while (bottom > denominator << slack) {
    const std::uint64_t quotient = top / bottom;
    top = std::exchange(bottom, top % bottom);
    before = std::exchange(denominator, before + quotient * denominator);
    if (denominator > largest_denominator) return 0;
  }
  return static_cast<Count>(denominator);
}

}  // namespace

bool may_be_simple(double size) { return size > largest_screened || likely_denominator(size) != 0; }

Rational unrounded(const Rational& written) {
  if (denominator(written) == 1) return written;
  const Rational size = abs(written);
  const Rational radius = greater<Rational>(size, 1) / (Count{1} << 51);
  if (size <= radius) return written;
  const Rational simple = simplest_between(size - radius, size + radius);
  return denominator(simple) > largest_denominator ? written : simple * written.sign();
}

Rational read_float(double x) {
  if (!std::isfinite(x) || std::abs(x) > largest_screened) return unrounded(shortest_decimal(x));
  const Count bottom = likely_denominator(std::abs(x));
  if (bottom == 0) return shortest_decimal(x);
  // A simple fraction that rounds to x is near enough, and no two are that near to each other.
  const double top = std::round(x * static_cast<double>(bottom));
  if (top / static_cast<double>(bottom) == x) return fraction(static_cast<Count>(top), bottom);
  return unrounded(shortest_decimal(x));
}

// Its decimal has at most nine digits, so it is also the shortest of the nearest double.
Rational read_float(float x) {
  std::array<char, 32> text{};
  double widened = x;
  std::from_chars(text.data(), std::to_chars(text.begin(), text.end(), x, std::chars_format::scientific).ptr, widened);
  return read_float(widened);
}

void RowMender::mend(Law<Rational>& listed, bool rounded, const Place& place) {
  throw_if_cancelled();
  for (auto& [state, probability] : listed) {
    if (rounded && is_dust(probability)) {
      probability = 0;
      ++specks_;
    }
    if (probability.sign() < 0) refuse("the probability {} of state {} is negative", to_text(Real(probability)), state);
  }
  const Rational total = total_probability(listed);
  if (total == 1) return;
  const Rational residual = 1 - total;
  if (!rounded || !is_rounding(listed, abs(residual))) refuse_sum(total, rounded, place);
  constexpr auto probability = &Outcome<Rational>::probability;
  const Rational largest = std::ranges::max_element(listed, {}, probability)->probability;
  const Rational share = residual / std::ranges::count(listed, largest, probability);
  if (largest + share <= 0) refuse_sum(total, rounded, place);
  for (auto& outcome : listed) {
    if (outcome.probability == largest) outcome.probability += share;
  }
  ++adjusted_rows_;
  largest_residual_ = greater(largest_residual_, abs(residual));
}

void RowMender::report(std::vector<std::string>& notes) const {
  if (specks_ > 0) notes.push_back(fmt::format("probabilities that are the dust of rounding, read as 0: {}", specks_));
  if (adjusted_rows_ == 0) return;
  notes.push_back(fmt::format("rows of probabilities adjusted to sum to 1: {}, by at most {:.2g}", adjusted_rows_,
                              to_double(largest_residual_)));
}

}  // namespace fedq
