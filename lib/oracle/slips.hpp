#pragma once

#include <span>

#include "attempt.hpp"
#include "fedq/oracle/verification.hpp"
#include "fedq/trace/record.hpp"

/// The one list of known mistakes. The hints, `blind_to`, the vectors and the tests all read it.
namespace fedq::oracle {

/// Sets of algorithms, as bits.
namespace among {
inline constexpr unsigned fedq_hoeffding = 1, fedq_bernstein = 2, ucb_hoeffding = 4, ucb_bernstein = 8;
inline constexpr unsigned rivals = 16, robust_fed_q = 32;
inline constexpr unsigned federated = fedq_hoeffding | fedq_bernstein;
inline constexpr unsigned hoeffdings = fedq_hoeffding | ucb_hoeffding;
inline constexpr unsigned bernsteins = fedq_bernstein | ucb_bernstein;
inline constexpr unsigned q_learners = hoeffdings | bernsteins;
}  // namespace among

/// What the limit of one cell may be made from.
struct LimitInputs {
  Count limit = 0;   // as it should be
  Count visits = 0;  // N
  Count agents = 0;
  Count states = 0;
  Count span = 0;  // H (H + 1)
};

/// What the merit of one action may be made from.
struct ActionInputs {
  double q = 0;
  double earlier_q = 0;  // a round before
  double horizon = 0;
};

/// What a message of Robust Fed-Q may be made from. The last three are means over its samples.
struct MessageInputs {
  double reward = 0;
  double discount = 0;
  double alpha = 0;
  double q = 0;
  double value = 0;        // of max_a Q(s', a)
  double least_value = 0;  // of min_a Q(s', a)
  double later_value = 0;  // of max_a Q(s', a) after the epoch

  [[nodiscard]] double target() const { return reward + discount * value; }
};

/// What its server's new Q may be made from.
struct AggregateInputs {
  double q = 0;
  double alpha = 0;
  double median = 0;
  std::span<const trace::Message<double>> messages;
  const trace::Buckets& buckets;
};

/// A known mistake. Each function that it has gives what a learner with it makes of one quantity. The slips in
/// sampling have none, and are known to their rule by id.
struct Slip {
  /// Slips in different parts of an update can be made together, in the order of the list.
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
    c,
    iota,
    bonus
  };
  /// The traces in which it means something.
  enum class Needs : std::uint8_t { nothing, paper_bonus, observed_rewards, model_rewards };

  std::string_view id;
  std::string_view name;
  std::string_view remedy;
  unsigned algorithms = among::q_learners;
  Part part = Part::bonus;
  void (*update)(Attempt&) = nullptr;
  /// False where the update cannot differ. It is asked before the samples are filled in.
  bool (*bites)(const Parameters&, const UpdateInputs&) = nullptr;
  Needs needs = Needs::nothing;
  double (*start)(double steps_left) = nullptr;  // of Q
  double (*value)(const ValueInputs&) = nullptr;
  Count (*limit)(const LimitInputs&) = nullptr;
  double (*merit)(const ActionInputs&) = nullptr;  // the lowest action of greatest merit is played
  bool prefers_least_visited = false;              // or else that one
  double (*message)(const MessageInputs&) = nullptr;
  double (*aggregate)(const AggregateInputs&) = nullptr;

  [[nodiscard]] bool changes_updates() const { return update != nullptr || value != nullptr; }
  [[nodiscard]] bool may_change(const Parameters& parameters, const UpdateInputs& inputs) const;
  /// Has the attempt make this slip.
  void make(Attempt& attempt) const;
  [[nodiscard]] KnownSlip known() const;
};

using Slips = std::vector<const Slip*>;

inline constexpr std::string_view shared_stream = "shared-stream", kernel_transposed = "kernel-transposed",
                                  idle_agent = "idle-agent";

// The list, by topic.
std::vector<Slip> update_slips();
std::vector<Slip> bonus_slips();
std::vector<Slip> round_slips();
std::vector<Slip> robust_slips();

std::span<const Slip> all_slips();
const Slip& slip_called(std::string_view id);

/// Those that mean something for an episodic run.
Slips slips_of(const Parameters& parameters, bool has_rewards);
Slips slips_among(unsigned algorithms);

/// What to change in a run. Slips share these, so that a long list can be told in a few lines.
namespace remedy {
inline constexpr std::string_view
    longer = "run for longer, with c above 0 and rewards other than 0",
    steps = "use H of 3 or more, and log v",
    actions = "use several states and actions, and run until the policy changes",
    case_1 = "use several agents and H above 1, on a model with random moves and unequal values",
    case_2 = "take several triples past 2 M H (H + 1) visits, with several agents and random moves",
    many_agents = "use 12 agents or more, on a model with random moves and unequal values",
    letters = "choose c and iota other than 1, and M other than S", large_bonus = "raise c, until some Q passes H",
    variance = "reach the first branch of (17), as a small iota does, with A above 1 and unequal next values",
    sampled = "draw more moves, with several agents, from a random kernel that is not symmetric";
}  // namespace remedy

}  // namespace fedq::oracle
