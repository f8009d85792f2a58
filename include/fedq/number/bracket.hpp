#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fedq/core/limits.hpp"

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "fedq's enclosures need IEEE arithmetic: build without -ffast-math, -Ofast and -ffinite-math-only"
#endif

namespace fedq {

/// An enclosure between two doubles: coarser than Interval and far faster. Every result is widened by more than
/// its rounding error, so no rounding mode is involved for an optimiser to ignore.
struct Bracket {
  double low = 0;
  double high = 0;

  Bracket() = default;
  constexpr Bracket(double low, double high) : low(low), high(high) {}
  explicit Bracket(Count whole) : low(static_cast<double>(whole)), high(low) {
    if (std::abs(low) >= 0x1p53) *this = outward(low, high);
  }

  static Bracket outward(double low, double high) {
    constexpr double ulp = std::numeric_limits<double>::epsilon();
    constexpr double tiny = 0x1p-500;  // covers underflow, and its square is still no slow subnormal
    return {low - (std::abs(low) * ulp + tiny), high + (std::abs(high) * ulp + tiny)};
  }
  static constexpr Bracket everything() {
    return {-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
  }

  friend Bracket operator+(Bracket a, Bracket b) { return outward(a.low + b.low, a.high + b.high); }
  friend Bracket operator-(Bracket a, Bracket b) { return outward(a.low - b.high, a.high - b.low); }
  friend Bracket operator*(Bracket a, Bracket b) {
    return hull(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
  }
  friend Bracket operator/(Bracket a, Bracket b) {
    if (b.low <= 0 && b.high >= 0) return everything();
    return hull(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
  }
  Bracket& operator+=(Bracket other) { return *this = *this + other; }
  Bracket& operator*=(Bracket other) { return *this = *this * other; }

 private:
  static Bracket hull(double w, double x, double y, double z) {
    if (std::isnan((w + x) + (y + z))) return everything();
    return outward(std::min(std::min(w, x), std::min(y, z)), std::max(std::max(w, x), std::max(y, z)));
  }
};

inline Bracket sqrt(Bracket x) { return Bracket::outward(std::sqrt(std::max(0.0, x.low)), std::sqrt(x.high)); }
inline Bracket lesser(Bracket a, Bracket b) { return {std::min(a.low, b.low), std::min(a.high, b.high)}; }
inline Bracket greater(Bracket a, Bracket b) { return {std::max(a.low, b.low), std::max(a.high, b.high)}; }
inline double to_double(Bracket x) { return x.low / 2 + x.high / 2; }

}  // namespace fedq
