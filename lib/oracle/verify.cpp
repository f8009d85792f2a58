#include "fedq/oracle/verify.hpp"

#include "findings.hpp"

namespace fedq::oracle {

Verification verify(trace::Reader& reader, const Rational& tolerance) {
  if (needs_fine_numbers(tolerance)) reader.keep_decimals_exact();
  const auto all = [&]<std::copyable Line>(Line line) {
    Verifier<Line> verifier(reader.header(), tolerance);
    while (reader.next(line)) verifier.add(line);
    return verifier.result();
  };
  return reader.header().is_episodic() ? all(trace::Round()) : all(trace::Epoch<Real>());
}

}  // namespace fedq::oracle
