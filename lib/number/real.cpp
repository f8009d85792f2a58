#include "fedq/number/real.hpp"

#include <fmt/format.h>

#include <functional>
#include <stdexcept>
#include <variant>

#include "fedq/number/interval.hpp"
#include "fedq/number/text.hpp"

namespace fedq {

struct Real::Precise {
  std::variant<Rational, Interval> value;
};

struct RealArithmetic {
  enum class Grade : std::uint8_t { whole, rational, interval, bracket };

  static Grade grade(const Real& x) {
    if (x.precise_) return x.precise_->value.index() == 0 ? Grade::rational : Grade::interval;
    return x.bracket_.low == x.bracket_.high ? Grade::whole : Grade::bracket;
  }
  static Grade coarser(const Real& a, const Real& b) { return std::max(grade(a), grade(b)); }
  static bool is(const Real& x, double whole) { return x.bracket_.low == whole && x.bracket_.high == whole; }

  static Real whole(double x) {
    Real result;
    result.bracket_ = {x, x};
    return result;
  }

  /// Avoids copying a long fraction: `spare` holds the value only if x has none of its own.
  static const Rational& rational(const Real& x, Rational& spare) {
    if (x.precise_) return std::get<Rational>(x.precise_->value);
    return spare = static_cast<Count>(x.bracket_.low);
  }

  template <std::invocable<Bracket, Bracket> Operation>
  static Real combine(const Real& a, const Real& b, Operation operation) {
    const Grade level = coarser(a, b);
    if (level == Grade::bracket) return Real(operation(a.bracket_, b.bracket_));
    if (level == Grade::interval) return Real(operation(a.interval(), b.interval()));
    if (level == Grade::whole && !std::same_as<Operation, std::divides<>>) {
      const double result = operation(a.bracket_.low, b.bracket_.low);
      if (std::abs(result) < 0x1p53) return whole(result);
    }
    Rational left;
    Rational right;
    return Rational(operation(rational(a, left), rational(b, right)));
  }

  /// Whether a < b, or a <= b if `or_equal`.
  static Truth below(const Real& a, const Real& b, bool or_equal) {
    if (a.bracket_.high < b.bracket_.low) return Truth::yes;
    if (a.bracket_.low > b.bracket_.high) return Truth::no;
    const auto precedes = [&](const auto& x, const auto& y) { return or_equal ? x <= y : x < y; };
    const Grade level = coarser(a, b);
    if (level == Grade::bracket) return Truth::unknown;
    if (level == Grade::whole) return or_equal ? Truth::yes : Truth::no;
    if (precedes(a.upper(), lower(b))) return Truth::yes;
    return precedes(lower(a), b.upper()) ? Truth::unknown : Truth::no;
  }

  static Rational lower(const Real& x) { return x.is_exact() ? x.upper() : lower_end(x.interval()); }

  template <std::invocable<Bracket, Bracket> Pick>
  static Real overlapping(const Real& a, const Real& b, Pick pick) {
    if (coarser(a, b) == Grade::bracket) return Real(pick(a.bracket_, b.bracket_));
    return Real(pick(a.interval(), b.interval()));
  }

  /// An increasing function. A C library's log and exp are good to an ulp, and each widening adds one.
  template <std::invocable<double> Function>
  static Real increasing(const Real& x, Function function) {
    if (grade(x) != Grade::bracket) return Real(function(x.interval()));
    const Bracket once = Bracket::outward(function(x.bracket_.low), function(x.bracket_.high));
    return Real(Bracket::outward(once.low, once.high));
  }
};

using Arithmetic = RealArithmetic;

Real Real::from_whole(Count whole) {
  const auto near = static_cast<double>(whole);
  return std::abs(near) < 0x1p53 ? Arithmetic::whole(near) : Real(Rational(whole));
}

Real::Real(const Integer& x) : Real(Rational(x)) {}

Real::Real(const Rational& x) {
  const auto* data = x.backend().data();
  const double truncated = mpq_get_d(data);
  if (mpz_cmp_ui(mpq_denref(data), 1) == 0 && std::abs(truncated) < 0x1p53) {
    bracket_ = {truncated, truncated};
    return;
  }
  bracket_ = std::isfinite(truncated) ? Bracket::outward(truncated, truncated) : Bracket::everything();
  precise_ = std::make_shared<const Precise>(Precise{x});
}

template <std::same_as<Interval> Enclosure>
Real::Real(const Enclosure& x) : bracket_(Bracket::everything()) {
  const auto* data = x.backend().data();
  if (mpfi_bounded_p(data) == 0) return;
  if (mpfr_equal_p(&data->left, &data->right) != 0) {
    *this = upper_end(x);
    return;
  }
  bracket_ = {mpfr_get_d(&data->left, MPFR_RNDD), mpfr_get_d(&data->right, MPFR_RNDU)};
  precise_ = std::make_shared<const Precise>(Precise{x});
}

Real::Real(Bracket x) : bracket_(x.low < x.high ? x : Bracket::outward(x.low, x.high)) {
  if (!(bracket_.low < bracket_.high)) bracket_ = Bracket::everything();
}

Real Real::around(double x, double margin) {
  if (std::isinf(x)) {
    const double largest = std::copysign(std::numeric_limits<double>::max(), x);
    return Real(Bracket(std::min(x, largest), std::max(x, largest)));
  }
  const double radius = margin * std::max(1.0, std::abs(x));
  return Real(Bracket::outward(x - radius, x + radius));
}

bool Real::is_exact() const { return Arithmetic::grade(*this) <= Arithmetic::Grade::rational; }

template <std::same_as<Interval> Enclosure>
Enclosure Real::interval() const {
  if (precise_) {
    const auto* enclosed = std::get_if<Interval>(&precise_->value);
    return enclosed != nullptr ? *enclosed : enclose(std::get<Rational>(precise_->value));
  }
  Interval result;
  mpfi_interv_d(result.backend().data(), bracket_.low, bracket_.high);
  return result;
}

template Real::Real(const Interval&);
template Interval Real::interval() const;

Rational Real::upper() const {
  Rational spare;
  return is_exact() ? Arithmetic::rational(*this, spare) : upper_end(interval());
}

Real& Real::operator+=(const Real& other) { return *this = *this + other; }
Real& Real::operator-=(const Real& other) { return *this = *this - other; }
Real& Real::operator*=(const Real& other) { return *this = *this * other; }

Real operator+(const Real& a, const Real& b) {
  if (Arithmetic::is(a, 0)) return b;
  return Arithmetic::is(b, 0) ? a : Arithmetic::combine(a, b, std::plus{});
}

Real operator-(const Real& a, const Real& b) {
  return Arithmetic::is(b, 0) ? a : Arithmetic::combine(a, b, std::minus{});
}

Real operator*(const Real& a, const Real& b) {
  if (Arithmetic::is(a, 0) || Arithmetic::is(b, 1)) return a;
  if (Arithmetic::is(b, 0) || Arithmetic::is(a, 1)) return b;
  return Arithmetic::combine(a, b, std::multiplies{});
}

Real operator/(const Real& a, const Real& b) {
  if (Arithmetic::is(b, 0)) throw std::domain_error("division by zero");
  return Arithmetic::is(a, 0) || Arithmetic::is(b, 1) ? a : Arithmetic::combine(a, b, std::divides{});
}

Real operator-(const Real& a) { return 0 - a; }

Truth operator<=(const Real& a, const Real& b) { return Arithmetic::below(a, b, true); }
Truth operator<(const Real& a, const Real& b) { return Arithmetic::below(a, b, false); }
Truth operator>=(const Real& a, const Real& b) { return b <= a; }
Truth operator>(const Real& a, const Real& b) { return b < a; }
Truth equals(const Real& a, const Real& b) { return std::min(a <= b, b <= a); }

Real lesser(const Real& a, const Real& b) {
  if (certainly(a <= b)) return a;
  if (certainly(b <= a)) return b;
  return Arithmetic::overlapping(a, b, [](const auto& x, const auto& y) { return lesser(x, y); });
}

Real greater(const Real& a, const Real& b) {
  if (certainly(a <= b)) return b;
  if (certainly(b <= a)) return a;
  return Arithmetic::overlapping(a, b, [](const auto& x, const auto& y) { return greater(x, y); });
}

Real abs(const Real& x) { return greater(x, -x); }

Real sqrt(const Real& x) {
  if (certainly(x < 0)) throw std::domain_error("square root of a negative number");
  if (Arithmetic::grade(x) == Arithmetic::Grade::bracket) return Real(sqrt(x.bracket()));
  if (x.is_exact()) {
    const Rational square = x.upper();
    const Integer top = numerator(square);
    const Integer bottom = denominator(square);
    if (mpz_perfect_square_p(top.backend().data()) != 0 && mpz_perfect_square_p(bottom.backend().data()) != 0) {
      return fraction(sqrt(top), sqrt(bottom));
    }
  }
  return Real(sqrt(greater(x.interval(), Interval(0))));
}

Real log(const Real& x) {
  if (certainly(x <= 0)) throw std::domain_error("logarithm of a number that is not positive");
  using std::log;
  return Arithmetic::increasing(x, [](const auto& y) { return log(y); });
}

Real exp(const Real& x) {
  using std::exp;
  return Arithmetic::increasing(x, [](const auto& y) { return exp(y); });
}

Real pow(const Real& base, const Real& exponent) {
  if (Arithmetic::grade(exponent) == Arithmetic::Grade::whole) {
    const auto whole = static_cast<Count>(exponent.bracket().low);
    if (whole < 0) return 1 / pow(base, -whole);
    if (whole < 2) return whole == 0 ? 1 : base;
    const Real half = pow(base, whole / 2);
    return whole % 2 == 0 ? half * half : half * half * base;
  }
  if (Arithmetic::is(base, 0) && certainly(exponent > 0)) return 0;
  return certainly(equals(2 * exponent, 1)) ? sqrt(base) : exp(exponent * log(base));
}

std::string to_text(const Real& x) {
  if (x.is_exact() && bit_length(x.upper()) <= 64) return to_text(x.upper());
  return fmt::format("{:.12g}", to_double(x));
}

}  // namespace fedq
