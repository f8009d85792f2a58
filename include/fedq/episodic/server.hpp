#pragma once

#include <memory>
#include <span>
#include <vector>

#include "fedq/episodic/agent.hpp"
#include "fedq/episodic/bonus.hpp"

namespace fedq {

/// What the server keeps for one triple.
template <Scalar Number>
struct Entry {
  Count visits = 0;     // N
  Number q{};           // always mean + bonus
  Number mean{};        // Q without its bonus
  Number bonus{};       // beta_N
  Number square_sum{};  // W_1 of (14), kept if the bonus needs the variance
  Number value_sum{};   // W_2 of (14), likewise

  /// (16).
  [[nodiscard]] Number variance() const;
};

/// Algorithms 1 and 3. It sees only the agents' reports, draws nothing, and touches only the cells they visited.
template <Scalar Number>
class Server {
 public:
  explicit Server(const Parameters& parameters);

  // Line 4, the broadcast. Agents get the limits (4) in place of the counts N that they would compute them from.
  [[nodiscard]] const Policy& policy() const { return policy_; }
  [[nodiscard]] const std::vector<Count>& limits() const { return limits_; }
  [[nodiscard]] const std::vector<Number>& values() const { return values_; }

  /// Whether the action played in the cell has fewer than i_0 visits, so that they are taken an agent at a time.
  [[nodiscard]] bool is_case_1(int cell) const { return cases_[cell] == Case::one; }

  /// Takes one agent's reports. Call it for the agents in order, then close the round. In Case 2 their sum will do.
  void absorb(std::span<const CellReport<Number>> reports);
  void close_round();

  /// The policy of (13), with the lowest action on a tie. Returns how many leading steps hold all its changes.
  int choose_greedy()
    requires Ordered<Number>;

  /// Adopts a policy that was chosen elsewhere.
  void follow(const Policy& policy);

  /// Adopt a value that was computed elsewhere. Counts, variances and bonuses stay as they are.
  void overwrite_q(int cell, std::span<const Number> row);
  void overwrite_v(int cell, const Number& v) { values_[cell] = v; }

  [[nodiscard]] const Parameters& parameters() const { return fixed_->parameters; }
  [[nodiscard]] const std::vector<Entry<Number>>& entries() const { return entries_; }

 private:
  enum class Case : std::uint8_t { one, two };

  struct Fixed {
    Parameters parameters;
    Bonus<Number> bonus;
  };

  Entry<Number>& played(int cell) { return entries_[shape_.triple(cell, policy_[cell])]; }
  void average_in(Entry<Number>& entry, Count earlier_visits, const CellReport<Number>& report) const;
  [[nodiscard]] Number capped_value(int cell) const;
  /// The reports of the last round, added up over the agents.
  [[nodiscard]] std::span<const CellReport<Number>> pooled() const { return std::span(pool_).first(pooled_cells_); }
  void set_action(int cell, int action);

  std::shared_ptr<const Fixed> fixed_;
  Shape shape_;
  Count i0_;
  bool keeps_variance_;
  Number horizon_;
  std::vector<Entry<Number>> entries_;
  std::vector<Number> values_;  // by cell, with a last row of zeros
  Policy policy_;
  std::vector<Count> limits_;
  std::vector<Case> cases_;
  std::vector<CellReport<Number>> pool_;
  std::vector<int> pool_position_;
  int pooled_cells_ = 0;
  bool round_is_open_ = false;
};

}  // namespace fedq
