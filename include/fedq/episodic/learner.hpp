#pragma once

#include <memory>
#include <optional>

#include "fedq/core/error.hpp"
#include "fedq/sampling/counts.hpp"

namespace fedq {

/// What the agents are told before a round.
struct Broadcast {
  const Policy& policy;              // it lasts until the next broadcast
  std::span<const Count> limits;     // by cell, or by agent and cell; they last until `learn`
  std::optional<int> changed_steps;  // how many leading steps hold all changes of policy, if the learner knows
};

/// Something that happened inside a learner, which neither its tables nor the counts show.
template <Scalar Number>
struct Note {
  std::string_view name;  // a constant, which says what the other three are
  int index = 0;          // a triple, a cell or an agent
  Count count = 0;
  Number value{};
};

/// An episodic learner, agents and server together. Within a round the policy is fixed, so this is all that a sampler,
/// a claim or the oracle needs of one.
template <Scalar Number>
class Learner {
 public:
  virtual ~Learner() = default;

  /// Comes first in a sampled run, for a learner with randomness of its own. The seed is a hash of the path, below
  /// 2^31.
  virtual void start(std::uint32_t /*seed*/) {}
  virtual Broadcast broadcast() = 0;
  /// Takes each agent's moves under the last broadcast.
  virtual void learn(const Counts& counts) = 0;

  [[nodiscard]] virtual const Number& q(int triple) const = 0;
  [[nodiscard]] virtual const Number& v(int cell) const = 0;
  /// Either way, in the last round.
  [[nodiscard]] virtual Count numbers_sent() const = 0;

  // Insides that some claims and hints read.
  [[nodiscard]] virtual std::optional<Number> bonus(int /*triple*/) const { return std::nullopt; }
  [[nodiscard]] virtual std::optional<Number> variance(int /*triple*/) const { return std::nullopt; }
  /// Of the last round.
  [[nodiscard]] virtual std::span<const Note<Number>> notes() const { return {}; }

  // For replays, in which enclosures could not pick an action: a policy from elsewhere in place of `broadcast`, and
  // tables from elsewhere. V follows an adopted row of Q.
  virtual Broadcast follow(const Policy& /*policy*/) { refuse("this learner cannot be replayed"); }
  virtual void adopt_q(int /*cell*/, std::span<const Number> /*row*/) { refuse("this learner cannot be verified"); }
  virtual void adopt_v(int /*cell*/, const Number& /*value*/) { refuse("this learner cannot be verified"); }

  // For enumeration, which follows the runs of two learners that are the same only once.
  [[nodiscard]] virtual std::unique_ptr<Learner> clone() const { refuse("this learner cannot be enumerated"); }
  [[nodiscard]] virtual bool is_same_as(const Learner& /*other*/) const { return false; }
};

}  // namespace fedq
