#pragma once

#include "fedq/trace/record.hpp"
#include "sampling_rule.hpp"

namespace fedq::oracle {

/// The part of `sampling` for rounds with `rewards`: where episodes end, and what they pay.
class ObservedRule {
 public:
  ObservedRule(const trace::Header& header, const Rational& tolerance, Findings& findings);

  /// Judges an agent's episodes, and lists them as draws from the model with its end state.
  void judge(const trace::Round& round, int agent, SamplingRule::Draws& draws);

  /// Adds what could not be judged, and takes back a pass that rests on it.
  void qualify(Verification& result) const;

 private:
  /// One move. `triple` is the model's, and `next` the environment's own state or -1.
  struct Step {
    int agent;
    int triple;
    int next;
    bool is_last;  // of its episode
    const Real& reward;
  };

  /// The rewards of one row of the model.
  struct Paid {
    double mean = 0;  // the model's
    double least = 0;
    double most = 1;
    double excess = 0;  // of those seen over the mean, in all
    double count = 0;
  };

  [[nodiscard]] bool can_go_on(int triple, int next) const;
  [[nodiscard]] bool can_end(int triple, int next) const;
  [[nodiscard]] Divergence at(const Step& step) const;
  int judge_ending(const Step& step);
  void judge_listed(const Step& step);
  void judge_mean(const Step& step);

  EpisodicMdp mdp_;
  Shape own_;
  std::vector<std::vector<trace::Payout>> payouts_;
  Findings& findings_;
  std::vector<Paid> paid_;
  double tolerance_;
  bool is_bounded_ = true;   // the model gives a range for the rewards
  bool left_range_ = false;  // some reward was neither the mean nor in such a range
  bool differs_ = false;     // some reward was not the model's mean
};

}  // namespace fedq::oracle
