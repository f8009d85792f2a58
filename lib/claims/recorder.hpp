#pragma once

#include <map>

#include "fedq/claims/path.hpp"
#include "fedq/episodic/server.hpp"

namespace fedq::claims {

/// Builds a Path round by round.
class Recorder {
 public:
  explicit Recorder(std::shared_ptr<const Facts> facts);

  /// Records a round that `server` has just closed, with the server's own tables.
  template <Scalar Number>
  void record(const Counts& counts, const Server<Number>& server) {
    for (Block& block : begin_round(server.policy(), counts)) {
      const Entry<Number>& entry = server.entries()[block.triple];
      block.bonus = to_real(entry.bonus);
      set_q(block.triple, to_real(entry.q));
      if constexpr (std::same_as<Number, Rational>) {
        set_v(block.cell, server.values()[block.cell]);
        if (needs_variance(server.parameters())) path.variances.emplace_back(entry.variance());
      } else {
        set_v(block.cell, capped_value(block.cell));  // exactly H wherever the cap certainly binds
      }
    }
    end_round();
  }

  std::span<Block> begin_round(const Policy& policy, const Counts& counts);
  void set_q(int triple, Real q);
  void set_v(int cell, Real v);
  void end_round();

  [[nodiscard]] Real capped_value(int cell) const;
  /// Whether the policy certainly passes over a greater Q in some cell that the last round visited.
  [[nodiscard]] bool is_not_greedy(const Policy& policy) const;

  Path path;

 private:
  std::span<Block> current_blocks();

  std::map<Policy, int> policy_indices_;
  std::vector<Real> q_;
  std::vector<Real> v_;
  std::vector<int> last_block_;     // by triple
  std::vector<int> block_of_cell_;  // in the current round
  std::vector<std::tuple<int, int, int, Count>> sorted_;
};

/// A round's counts, as they can be read back from a path.
Counts counts_of(const Path& path, const Round& round);

}  // namespace fedq::claims
