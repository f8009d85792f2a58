#pragma once

#include <memory>

#include "fedq/oracle/verification.hpp"
#include "fedq/trace/reader.hpp"

namespace fedq::oracle {

/// Judges the rounds of an episodic learner one at a time, each rule on its own. A logged table replaces the oracle's
/// once it is judged, so that one mistake does not hide another. A second replay, which adopts nothing, shows small
/// errors that add up.
class EpisodicVerifier {
 public:
  /// Refuses an algorithm that it does not know.
  explicit EpisodicVerifier(const trace::EpisodicHeader& header, const Rational& tolerance = default_tolerance());
  EpisodicVerifier(const EpisodicVerifier&) = delete;
  EpisodicVerifier& operator=(const EpisodicVerifier&) = delete;
  ~EpisodicVerifier();

  /// Refuses a round that does not fit the header.
  void add(const trace::Round& round);
  [[nodiscard]] Verification result() const;

 private:
  class Rules;
  std::unique_ptr<Rules> rules_;
};

/// The same for Robust Fed-Q.
class RobustVerifier {
 public:
  explicit RobustVerifier(const trace::RobustHeader& header, const Rational& tolerance = default_tolerance());
  RobustVerifier(const RobustVerifier&) = delete;
  RobustVerifier& operator=(const RobustVerifier&) = delete;
  ~RobustVerifier();

  void add(const trace::Epoch<Real>& epoch, const trace::Buckets& buckets);
  [[nodiscard]] Verification result() const;

 private:
  class Rules;
  std::unique_ptr<Rules> rules_;
};

/// Streams a whole trace through the verifier that fits it.
Verification verify(trace::Reader& reader, const Rational& tolerance = default_tolerance());

}  // namespace fedq::oracle
