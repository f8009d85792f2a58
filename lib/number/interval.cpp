#include "fedq/number/interval.hpp"

#include <stdexcept>

namespace fedq {
namespace {

Rational exact_value(mpfr_srcptr end) {
  if (mpfr_number_p(end) == 0) throw std::domain_error("a quantity is not a finite real number");
  Rational result;
  mpfr_get_q(result.backend().data(), end);
  return result;
}

Interval end_by_end(decltype(mpfr_min)& pick, const Interval& a, const Interval& b) {
  Interval result;
  pick(&result.backend().data()->left, &a.backend().data()->left, &b.backend().data()->left, MPFR_RNDD);
  pick(&result.backend().data()->right, &a.backend().data()->right, &b.backend().data()->right, MPFR_RNDU);
  return result;
}

}  // namespace

Interval enclose(const Rational& x) { return enclose(x, x); }

Interval enclose(const Rational& low, const Rational& high) {
  Interval result;
  mpfi_interv_q(result.backend().data(), low.backend().data(), high.backend().data());
  return result;
}

Rational lower_end(const Interval& x) { return exact_value(&x.backend().data()->left); }
Rational upper_end(const Interval& x) { return exact_value(&x.backend().data()->right); }
double to_double(const Interval& x) { return mpfi_get_d(x.backend().data()); }
Interval lesser(const Interval& a, const Interval& b) { return end_by_end(mpfr_min, a, b); }
Interval greater(const Interval& a, const Interval& b) { return end_by_end(mpfr_max, a, b); }

}  // namespace fedq
