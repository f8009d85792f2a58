#pragma once

#include <optional>

#include "fedq/episodic/parameters.hpp"

namespace fedq::oracle {

/// What V of one cell may be made from.
struct ValueInputs {
  double value = 0;  // as it should be
  double greatest_q = 0;
  double played_q = 0;
  double earlier = 0;     // V a round before
  double steps_left = 0;  // H - h + 1
  bool is_unvisited = false;
};

/// All that went into one update, in plain doubles.
struct UpdateInputs {
  struct Sample {
    int agent = 0;
    Count count = 0;
    double value = 0;  // V(s')
    double reward = 0;
    std::optional<ValueInputs> next;  // unless the episode ends here
    std::optional<double> after_end;  // V(s') of a terminated move, whose `value` is 0
  };

  struct Entry {
    Count visits = 0;
    double q = 0;
    double bonus = 0;
    double variance = 0;
  };

  int step = 0;
  double reward = 0;  // the model's
  Entry before;
  Entry after;
  std::vector<Sample> samples;  // in the order of Case 1
  bool saw_rewards = false;     // the samples have their own
  double mean_value = 0;        // W_2 / N after the round, for Bernstein
  double cell_variance = 0;     // (16) over all the actions of the cell, likewise

  [[nodiscard]] Count visits() const { return after.visits - before.visits; }
  /// What this update adds to Q over the share of the old bonus that it keeps.
  [[nodiscard]] double added_bonus(int horizon) const;
};

/// Parameters, which must outlive it, and what attempts need of them in doubles.
struct RoughTuning {
  explicit RoughTuning(const Parameters& parameters);

  const Parameters* parameters;
  double c;
  double iota;
  std::function<double(Count)> weighted_roots;  // sum_i eta_i^t / sqrt(i)
};

/// An update, with each choice that implementations get wrong as a member. It starts as the paper's, or with the bonus
/// that the trace declares.
struct Attempt {
  enum class Grouping : std::uint8_t { each_visit, each_agent, pooled, mean_of_means };

  /// The arguments must outlive it.
  Attempt(const RoughTuning& tuning, const UpdateInputs& inputs);

  /// Whether its cost grows with the visits.
  [[nodiscard]] bool goes_visit_by_visit() const;
  /// Of the results that it can give, which are several only if it draws rewards.
  [[nodiscard]] double result_nearest(double found) const;

  const RoughTuning* tuning;
  const UpdateInputs* in;
  double horizon;

  double q;
  Grouping grouping;
  std::vector<UpdateInputs::Sample> samples;
  Count shift = 0;              // of the visit count
  bool has_plain_rate = false;  // 1 / t
  bool swaps_rate = false;
  double cap = std::numeric_limits<double>::infinity();
  bool feeds_forward = true;
  bool draws_rewards = false;  // each is 0 or 1

  // The bonus, and its letters.
  Properties::Bonus bonus;
  double c;
  double iota;  // under a root
  double cube;  // H^3
  double agents;
  double actions;
  double variance;                     // after the round
  std::optional<double> old_variance;  // none if only the learner's history would tell
  bool uses_last_bonus = false;

 private:
  [[nodiscard]] double result() const;
  [[nodiscard]] double mean_target(std::optional<int> agent) const;
  [[nodiscard]] double target(const UpdateInputs::Sample& sample) const;
  [[nodiscard]] bool has_bonus_per_visit() const;
  [[nodiscard]] double bonus_of_visit(Count t) const;
  [[nodiscard]] double half_beta(Count t, double w) const;
  /// `kept` is the share of the old Q, and so of its bonus, that the visits leave.
  [[nodiscard]] double added_bonus(Count visits, double kept) const;

  std::shared_ptr<std::vector<double>> declared_;  // b_t from this update's first visit on, as far as it was needed
};

}  // namespace fedq::oracle
