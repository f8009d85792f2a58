#include "fedq/oracle/verify.hpp"

#include "findings.hpp"

namespace fedq::oracle {

Verification verify(trace::Reader& reader, const Rational& tolerance) {
  if (needs_fine_numbers(tolerance)) reader.keep_decimals_exact();
  if (const auto* header = std::get_if<trace::RobustHeader>(&reader.header())) {
    RobustVerifier verifier(*header, tolerance);
    for (trace::Epoch<Real> epoch; reader.next(epoch);) verifier.add(epoch, reader.buckets());
    return verifier.result();
  }
  EpisodicVerifier verifier(std::get<trace::EpisodicHeader>(reader.header()), tolerance);
  for (trace::Round round; reader.next(round);) verifier.add(round);
  return verifier.result();
}

}  // namespace fedq::oracle
