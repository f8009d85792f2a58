#pragma once

#include "fedq/number/real.hpp"

namespace fedq::claims {

/// The numbers of a recorded path: doubles with their margin, 50-digit enclosures, or rationals.
enum class Precision : std::uint8_t { screening, interval, exact };

/// x, enclosed no more finely than `precision`, so that arithmetic on it is quick. Zero stays exact.
inline Real lift(const Real& x, Precision precision) {
  if (precision == Precision::exact || (x.bracket().low == 0 && x.bracket().high == 0)) return x;
  return precision == Precision::screening ? Real(x.bracket()) : Real(x.interval());
}

}  // namespace fedq::claims
