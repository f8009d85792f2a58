#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>

#include "fedq/number/bracket.hpp"
#include "fedq/number/rational.hpp"

namespace boost::multiprecision::backends {
template <unsigned digits>
struct mpfi_float_backend;
}

namespace fedq {

/// A 50-digit enclosure. Include interval.hpp to work with one.
using Interval = boost::multiprecision::number<boost::multiprecision::backends::mpfi_float_backend<50>,
                                               boost::multiprecision::et_off>;

/// The answer to a comparison of enclosures. It does not convert to bool: `unknown` must be dealt with.
enum class Truth : std::uint8_t { no, unknown, yes };

constexpr bool certainly(Truth truth) { return truth == Truth::yes; }
constexpr bool possibly(Truth truth) { return truth != Truth::no; }

/// The number that claims are written in: exact while it can be, and an enclosure from the first irrational root,
/// logarithm or inexact operand on. A result is as precise as its coarsest operand.
class Real {
 public:
  Real() = default;
  template <std::integral Whole>
  Real(Whole whole) : Real(from_whole(static_cast<Count>(whole))) {}
  Real(const Integer& x);
  Real(const Rational& x);
  template <std::same_as<Interval> Enclosure>  // a template needs no complete type until it is used
  explicit Real(const Enclosure& x);
  explicit Real(Bracket x);
  Real(double) = delete;  // 0.1 is not 1/10: write Real(1) / 10

  /// x give or take `margin` * max(1, |x|). `to_double` gives a NaN or an infinity back.
  static Real around(double x, double margin);

  [[nodiscard]] bool is_exact() const;
  [[nodiscard]] Bracket bracket() const { return bracket_; }
  template <std::same_as<Interval> Enclosure = Interval>
  [[nodiscard]] Enclosure interval() const;
  /// The value if it is exact, otherwise the upper end of its enclosure.
  [[nodiscard]] Rational upper() const;

  Real& operator+=(const Real& other);
  Real& operator-=(const Real& other);
  Real& operator*=(const Real& other);

 private:
  struct Precise;
  friend struct RealArithmetic;
  static Real from_whole(Count whole);

  Bracket bracket_;                         // a single point for a whole number below 2^53
  std::shared_ptr<const Precise> precise_;  // null if the bracket is all that is known
};

Real operator+(const Real& a, const Real& b);
Real operator-(const Real& a, const Real& b);
Real operator*(const Real& a, const Real& b);
Real operator/(const Real& a, const Real& b);
Real operator-(const Real& a);

Truth operator<=(const Real& a, const Real& b);
Truth operator<(const Real& a, const Real& b);
Truth operator>=(const Real& a, const Real& b);
Truth operator>(const Real& a, const Real& b);
Truth equals(const Real& a, const Real& b);

Real lesser(const Real& a, const Real& b);
Real greater(const Real& a, const Real& b);
Real abs(const Real& x);
Real sqrt(const Real& x);
Real log(const Real& x);
Real exp(const Real& x);
/// Exact for an exact base and a whole exponent.
Real pow(const Real& base, const Real& exponent);

inline double to_double(const Real& x) { return to_double(x.bracket()); }

inline bool is_finite(const Real& x) { return std::isfinite(to_double(x)); }

/// A short exact value as a fraction, anything else to 12 digits.
std::string to_text(const Real& x);

}  // namespace fedq
