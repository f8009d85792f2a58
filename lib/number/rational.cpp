#include "fedq/number/rational.hpp"

#include <mpfr.h>

#include <limits>
#include <stdexcept>

namespace fedq {

Rational fraction(const Integer& numerator, const Integer& denominator) {
  if (denominator.is_zero()) throw std::domain_error("division by zero");
  Rational result;
  mpq_set_num(result.backend().data(), numerator.backend().data());
  mpq_set_den(result.backend().data(), denominator.backend().data());
  mpq_canonicalize(result.backend().data());
  return result;
}

Integer floor_of(const Rational& x) {
  Integer result;
  mpz_fdiv_q(result.backend().data(), mpq_numref(x.backend().data()), mpq_denref(x.backend().data()));
  return result;
}

Integer ceil_of(const Rational& x) { return -floor_of(-x); }

Rational power(const Rational& base, Count exponent) {
  const auto size = static_cast<unsigned>(std::abs(exponent));
  const Integer top = pow(numerator(base), size);
  const Integer bottom = pow(denominator(base), size);
  return exponent < 0 ? fraction(bottom, top) : fraction(top, bottom);
}

Integer choose(Count n, Count k) {
  Integer result;
  if (n < 0 || k < 0) throw std::domain_error("a binomial coefficient of a negative number");
  mpz_bin_uiui(result.backend().data(), static_cast<unsigned long>(n), static_cast<unsigned long>(k));
  return result;
}

double to_double(const Rational& x) {
  MPFR_DECL_INIT(nearest, std::numeric_limits<double>::digits);
  mpfr_set_q(nearest, x.backend().data(), MPFR_RNDN);
  return mpfr_get_d(nearest, MPFR_RNDN);
}

std::size_t bit_length(const Rational& x) {
  return mpz_sizeinbase(mpq_numref(x.backend().data()), 2) + mpz_sizeinbase(mpq_denref(x.backend().data()), 2);
}

Rational round_up(const Rational& x, const Integer& denominator) {
  return fraction(ceil_of(x * denominator), denominator);
}

// The two continued fractions agree until a whole number fits between their tails.
Rational simplest_between(const Rational& low, const Rational& high) {
  if (low <= 0 || low > high) throw std::domain_error("not an interval of positive numbers");
  const Integer whole = ceil_of(low);
  if (whole <= high) return whole;
  const Rational below = whole - 1;
  return below + 1 / simplest_between(1 / (high - below), 1 / (low - below));
}

}  // namespace fedq
