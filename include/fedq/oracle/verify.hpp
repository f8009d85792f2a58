#pragma once

#include <memory>

#include "fedq/oracle/verification.hpp"
#include "fedq/trace/reader.hpp"

namespace fedq::oracle {

/// The rules for one kind of line.
template <std::copyable Line>
class Rules {
 public:
  virtual ~Rules() = default;
  virtual void add(const Line& line) = 0;
  [[nodiscard]] virtual Verification result() const = 0;

  /// Refuses an algorithm that it does not know. Each kind of line defines it.
  static std::unique_ptr<Rules> of(const trace::Header& header, const Rational& tolerance);
};

template <>
auto Rules<trace::Round>::of(const trace::Header&, const Rational&) -> std::unique_ptr<Rules>;
template <>
auto Rules<trace::Epoch<Real>>::of(const trace::Header&, const Rational&) -> std::unique_ptr<Rules>;

/// Judges the lines of a run one at a time, each rule on its own. A logged table replaces the oracle's once it is
/// judged, so that one mistake does not hide another. A second replay, which adopts nothing, shows small errors that
/// add up.
template <std::copyable Line>
class Verifier {
 public:
  explicit Verifier(const trace::Header& header, const Rational& tolerance = default_tolerance())
      : rules_(Rules<Line>::of(header, tolerance)) {}

  /// Refuses a line that does not fit the header.
  void add(const Line& line) { rules_->add(line); }
  [[nodiscard]] Verification result() const { return rules_->result(); }

 private:
  std::unique_ptr<Rules<Line>> rules_;
};

using EpisodicVerifier = Verifier<trace::Round>;
using RobustVerifier = Verifier<trace::Epoch<Real>>;

/// Streams a whole trace through the verifier that fits it.
Verification verify(trace::Reader& reader, const Rational& tolerance = default_tolerance());

}  // namespace fedq::oracle
