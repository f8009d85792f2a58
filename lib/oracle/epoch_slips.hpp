#pragma once

#include "findings.hpp"

namespace fedq::oracle {

/// The slips of Robust Fed-Q: which of them a run exposes, and which explain a divergence.
class EpochSlips {
 public:
  /// Of one pair. Any median from `least` to `most` is legal.
  struct Update {
    int pair;
    const std::vector<trace::Message<Real>>& messages;
    const trace::Buckets& buckets;
    const Real& least;
    const Real& most;
  };

  EpochSlips(const DiscountedMdp& mdp, const Rational& alpha, Blindness& blindness);

  /// The tables must last for the epoch.
  void begin_epoch(std::span<const Real> q, std::span<const Real> later_q);

  /// `samples` are one agent's, of one pair.
  void see_message(std::span<const Move> samples, const Real& expected);
  void see_update(const Update& update, const Real& low, const Real& high);

  // These fill in the inputs and the hint.
  void explain_message(std::span<const Move> samples, Divergence& d) const;
  void explain_update(const Update& update, Divergence& d) const;

 private:
  [[nodiscard]] MessageInputs message_inputs(std::span<const Move> samples) const;

  Shape shape_;
  std::vector<double> rewards_;
  double discount_;
  double alpha_;
  Blindness& blindness_;
  Watches messages_;
  Watches updates_;
  std::span<const Real> q_;
  std::span<const Real> later_q_;
};

}  // namespace fedq::oracle
