#pragma once

#include <boost/multiprecision/gmp.hpp>
#include <cstddef>

#include "fedq/core/limits.hpp"

namespace fedq {

// Expression templates are off: with them `auto c = a + b` keeps references to a and b.
using Integer = boost::multiprecision::number<boost::multiprecision::gmp_int, boost::multiprecision::et_off>;
using Rational = boost::multiprecision::number<boost::multiprecision::gmp_rational, boost::multiprecision::et_off>;

/// In lowest terms. Throws std::domain_error if the denominator is 0.
Rational fraction(const Integer& numerator, const Integer& denominator);

Integer floor_of(const Rational& x);
Integer ceil_of(const Rational& x);
Rational power(const Rational& base, Count exponent);
Integer choose(Count n, Count k);

/// 0 < x < 1.
inline bool is_inside_unit_interval(const Rational& x) { return x.sign() > 0 && x < 1; }

/// The nearest double.
double to_double(const Rational& x);

/// The length of the numerator plus that of the denominator.
std::size_t bit_length(const Rational& x);

/// The least multiple of 1 / `denominator` that is at least x.
Rational round_up(const Rational& x, const Integer& denominator);

/// The fraction of least denominator in [low, high], for 0 < low <= high.
Rational simplest_between(const Rational& low, const Rational& high);

}  // namespace fedq
