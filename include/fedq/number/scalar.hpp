#pragma once

#include <concepts>

#include "fedq/number/real.hpp"

namespace fedq {

/// The number types that the algorithms are instantiated for.
template <class T>
concept Scalar = std::same_as<T, double> || std::same_as<T, Rational> || std::same_as<T, Interval> ||
                 std::same_as<T, Bracket> || std::same_as<T, Real>;

/// Those in which any two numbers can be ordered, so that a learner can pick an action.
template <class T>
concept Ordered = std::same_as<T, double> || std::same_as<T, Rational>;

inline double to_double(double x) { return x; }

template <Ordered Number>
Number lesser(const Number& a, const Number& b) {
  return b < a ? b : a;
}

template <Ordered Number>
Number greater(const Number& a, const Number& b) {
  return a < b ? b : a;
}

/// The nearest double, an enclosure, or the rational upper end of x.
template <Scalar Number>
Number from_real(const Real& x) {
  if constexpr (std::same_as<Number, double>) {
    return x.is_exact() ? to_double(x.upper()) : to_double(x);
  } else if constexpr (std::same_as<Number, Rational>) {
    return x.upper();
  } else if constexpr (std::same_as<Number, Interval>) {
    return x.interval<Number>();
  } else if constexpr (std::same_as<Number, Bracket>) {
    return x.bracket();
  } else {
    return x;
  }
}

template <Scalar Number>
Number from_rational(const Rational& x) {
  if constexpr (std::same_as<Number, double>) {
    return to_double(x);
  } else {
    return from_real<Number>(x);
  }
}

/// How far a result of a run in doubles is trusted, relative to max(1, |x|). Anything closer is replayed.
inline constexpr double screening_margin = 1e-9;

template <Scalar Number>
Real to_real(const Number& x, double margin = screening_margin) {
  if constexpr (std::same_as<Number, double>) {
    return Real::around(x, margin);
  } else {
    return Real(x);
  }
}

}  // namespace fedq
