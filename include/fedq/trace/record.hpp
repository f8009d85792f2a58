#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "fedq/sampling/counts.hpp"
#include "fedq/trace/tuning.hpp"

namespace fedq::trace {

/// Lists of agents.
using Buckets = std::vector<std::vector<int>>;

/// One outcome of an action, as a Gymnasium table lists it.
struct Payout {
  int next = 0;  // -1 for a terminated move that names no state
  bool terminated = false;
  Real reward;
};

/// Where an episodic learner says that it departs from the paper.
struct Declared {
  std::vector<Rational> q0;    // by step or by triple; empty for H
  std::vector<Rational> v0;    // by step or by cell, until the cell's first visit; empty for what (13) gives
  std::string bonus;           // a formula for b_t; empty for the paper's
  bool is_cumulative = false;  // it is one for beta_t

  [[nodiscard]] bool has_start() const { return !q0.empty() || !v0.empty(); }
  [[nodiscard]] std::string_view bonus_key() const { return is_cumulative ? "cumulative_bonus" : "bonus"; }
};

/// The first line of a trace. Its model says which kind of run follows.
struct Header {
  std::string algorithm;
  int agents = 1;

  // For an episodic learner.
  std::optional<Rational> c;
  std::optional<Rational> iota;
  std::optional<Rational> delta;
  std::optional<Count> t0;
  OwnValues own;  // every other key; the algorithm refuses those that are not its parameters

  // For Robust Fed-Q.
  Rational alpha;
  Buckets buckets;
  std::vector<Rational> q0;  // by pair

  Mdp mdp;
  std::optional<Count> rounds;           // if given, a trace with any other number is refused
  std::string aggregator;                // of Robust Fed-Q, unless it is the median of means
  std::string place = "the first line";  // for messages

  Declared declared;
  std::vector<std::vector<Payout>> payouts;  // by pair, if the model was a Gymnasium table
  std::vector<Buckets> pair_buckets;         // by pair, if they differ; `buckets` is then one with the fewest

  [[nodiscard]] bool is_episodic() const { return std::holds_alternative<EpisodicMdp>(mdp); }
};

inline constexpr std::array<std::string_view, 16> episodic_keys{
    "format", "algorithm", "agents",           "c",   "iota", "delta", "t0", "rounds", "mdp", "comment", "extra", "q0",
    "v0",     "bonus",     "cumulative_bonus", "seed"};

/// What one agent saw of a real environment in a round.
struct Observed {
  std::vector<Real> rewards;     // one for each move
  std::vector<int> last_states;  // one for each episode; -1 where none was logged
};

/// A round. With its tables left out it is all integers, and can be replayed in any number type.
struct Round {
  Policy policy;
  Counts counts;
  bool in_order = false;  // each agent's moves are its episodes, one after another
  Counts last_moves;      // where the last step led, as far as that was logged
  std::vector<Real> q;    // after the round, by triple, perhaps with a row for step H + 1; empty if not logged
  std::vector<Real> v;    // likewise, by cell

  /// By agent, if the round has `rewards`. All else is then in the model's `own_shape`, an episode may be short, and
  /// its last move goes to step H + 1, where V is 0.
  std::vector<Observed> observed;

  std::vector<Count> limits;  // that the learner set for this round, by cell or by agent and cell; empty if not logged
};

inline constexpr std::string_view robust_algorithm = "robust-fed-q";

enum class Finiteness : std::uint8_t { finite, nan, inf, minus_inf };

/// What an agent of Robust Fed-Q sends for one pair. A Byzantine one need not send a number.
template <Scalar Number>
struct Message {
  Number value{};
  Finiteness kind = Finiteness::finite;

  [[nodiscard]] bool is_finite() const { return kind == Finiteness::finite; }
};

/// An epoch of Robust Fed-Q. In `counts` a move goes from a pair to a state.
template <Scalar Number>
struct Epoch {
  std::vector<std::vector<Message<Number>>> messages;  // [pair][agent]
  std::vector<Number> q;                               // after the epoch, by pair
  std::vector<std::optional<Moves>> counts;            // by agent; none for an agent that is not to be judged
  Buckets buckets;                                     // from this epoch on; empty if they stay
  std::vector<Buckets> pair_buckets;                   // as in the header
};

}  // namespace fedq::trace
