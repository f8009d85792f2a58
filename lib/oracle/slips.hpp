#pragma once

#include <span>

#include "update_hints.hpp"

namespace fedq::oracle {

/// An update done visit by visit, with each choice that implementations get wrong as a member. It starts as the
/// paper's, or with the bonus that the trace declares.
struct Attempt {
  enum class Grouping : std::uint8_t { each_visit, each_agent, pooled, mean_of_means };

  /// The arguments must outlive it.
  Attempt(const Parameters& parameters, const UpdateInputs& inputs);

  [[nodiscard]] double result() const;
  /// Of the results that it can give, which are several only if it draws rewards.
  [[nodiscard]] double result_nearest(double found) const;

  const Parameters* parameters;
  const UpdateInputs* in;
  double horizon;
  double c;
  double iota;
  std::function<double(double variance)> bonus_at;  // Bernstein's beta_N

  double q;
  Grouping grouping;
  std::vector<UpdateInputs::Sample> samples;
  double shift = 0;  // of the visit count
  std::function<double(double t)> rate;
  bool swaps_rate = false;
  std::function<double(double t)> bonus;  // b_t; if empty, the round adds `added_bonus` at once
  double added_bonus;
  double cap = std::numeric_limits<double>::infinity();
  bool feeds_forward = true;
  bool draws_rewards = false;  // each is 0 or 1

 private:
  [[nodiscard]] double mean_target(std::optional<int> agent) const;
  [[nodiscard]] double target(const UpdateInputs::Sample& sample) const;
};

/// A known mistake in an update. Slips in different parts can be made together, in the order of the table.
struct Slip {
  enum class Part : std::uint8_t {
    rate,
    swap,
    count,
    q_start,
    q_cap,
    v_cap,
    v_start,
    v_last,
    v_end,
    reward,
    grouping,
    order,
    chain,
    bonus
  };

  std::string_view id;
  std::string_view name;
  Part part;
  void (*make)(Attempt&);
  bool (*applies)(const Attempt&) = [](const Attempt&) { return true; };
};

std::span<const Slip> update_slips();

}  // namespace fedq::oracle
