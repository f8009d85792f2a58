#pragma once

#include "fedq/number/rational.hpp"

namespace fedq {

/// A sum over a running common denominator, which a row's terms mostly share: one gcd at the end, and not one per term.
class FractionSum {
 public:
  void add(const Rational& x) { add(mpq_numref(x.backend().data()), mpq_denref(x.backend().data())); }

  void add_product(const Rational& a, const Rational& b) {
    mpz_mul(term_top_.backend().data(), mpq_numref(a.backend().data()), mpq_numref(b.backend().data()));
    mpz_mul(term_bottom_.backend().data(), mpq_denref(a.backend().data()), mpq_denref(b.backend().data()));
    add(term_top_.backend().data(), term_bottom_.backend().data());
  }

  [[nodiscard]] Rational total() const { return fraction(top_, bottom_); }

 private:
  void add(mpz_srcptr top, mpz_srcptr bottom) {
    auto* const factor = factor_.backend().data();
    if (mpz_divisible_p(bottom_.backend().data(), bottom) == 0) {
      mpz_gcd(factor, bottom_.backend().data(), bottom);
      mpz_divexact(factor, bottom, factor);
      top_ *= factor_;
      bottom_ *= factor_;
    }
    mpz_divexact(factor, bottom_.backend().data(), bottom);
    mpz_addmul(top_.backend().data(), factor, top);
  }

  Integer top_;
  Integer bottom_ = 1;
  Integer factor_;  // this and the next two only save allocations
  Integer term_top_;
  Integer term_bottom_;
};

}  // namespace fedq
