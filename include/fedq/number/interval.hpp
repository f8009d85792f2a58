#pragma once

#include <boost/multiprecision/mpfi.hpp>

#include "fedq/number/real.hpp"

// An Interval's own comparison operators take overlap for equality, so compare through Real.
namespace fedq {

Interval enclose(const Rational& x);
Interval enclose(const Rational& low, const Rational& high);
Rational lower_end(const Interval& x);
Rational upper_end(const Interval& x);

/// The midpoint.
double to_double(const Interval& x);

Interval lesser(const Interval& a, const Interval& b);
Interval greater(const Interval& a, const Interval& b);

}  // namespace fedq
