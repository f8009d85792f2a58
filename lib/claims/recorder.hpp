#pragma once

#include <unordered_map>

#include "fedq/claims/path.hpp"
#include "fedq/claims/robust_path.hpp"

namespace fedq::claims {

/// Builds a Path round by round. It hands a full window over only when another round begins.
class Recorder {
 public:
  Recorder(std::shared_ptr<const Facts> facts, Windows windows);

  /// From the tables that this untrained learner has.
  template <Scalar Number>
  Recorder(std::shared_ptr<const Facts> facts, Windows windows, const Learner<Number>& learner)
      : Recorder(std::move(facts), std::move(windows)) {
    if (!path.facts->learner.paper_rate) take_tables(learner);
  }

  /// Records a round that the learner has just learnt from.
  template <Scalar Number>
  void record(const Policy& policy, const Counts& counts, const Learner<Number>& learner) {
    constexpr bool is_exact = std::same_as<Number, Rational>;
    const bool is_papers = path.facts->learner.paper_rate;
    for (Block& block : begin_round(policy, counts)) {
      const auto bonus = learner.bonus(block.triple);
      block.bonus = bonus ? to_real(*bonus) : Real(Bracket::everything());
      if (const auto variance = is_exact ? learner.variance(block.triple) : std::nullopt)
        path.variances.push_back(to_real(*variance));
      if (!is_papers) continue;
      set_q(block.triple, to_real(learner.q(block.triple)));
      set_v(block.cell,
            is_exact ? to_real(learner.v(block.cell)) : capped_value(block.cell));  // exactly H where the cap binds
    }
    if (!is_papers) take_tables(learner);
    for (const auto& [name, index, count, value] : learner.notes())
      path.notes.push_back({{name, index, count, to_real(value)}, path.length()});
    path.scalars += learner.numbers_sent();
    end_round();
  }

  std::span<Block> begin_round(const Policy& policy, const Counts& counts);
  void set_q(int triple, Real q);
  void set_v(int cell, Real v);
  void end_round();

  [[nodiscard]] Real capped_value(int cell) const;
  /// Whether the policy certainly passes over a greater Q in some cell that the last round may have changed.
  [[nodiscard]] bool is_not_greedy(const Policy& policy) const;

  Path path;

 private:
  /// Of a learner that may change any entry in any round.
  template <Scalar Number>
  void take_tables(const Learner<Number>& learner) {
    const auto is_new = [](const Real& now, const Real& before) {
      return now.is_exact() ? !certainly(equals(now, before)) : now.bracket().low != before.bracket().low;
    };
    // No replay can settle a tie of a learner that has only doubles. A whole one, such as a cap, is taken at its word.
    const bool is_final = !runs_in<Interval>(path.facts->parameters);
    const auto entry = [&](const Number& x) {
      if constexpr (std::same_as<Number, double>) {
        if (is_final && std::abs(x) < 0x1p53 && x == std::trunc(x)) return Real(static_cast<Count>(x));
      }
      return to_real(x);
    };
    for (int triple = 0; triple < std::ssize(q_); ++triple) {
      if (Real q = entry(learner.q(triple)); is_new(q, q_[triple])) set_q(triple, std::move(q));
    }
    for (int cell = 0; cell < path.facts->shape.cells(); ++cell) {
      if (Real v = entry(learner.v(cell)); is_new(v, v_[cell])) set_v(cell, std::move(v));
    }
  }

  std::span<Block> current_blocks();

  void drop_window();
  int index_of(const Policy& policy);

  Windows windows_;
  std::unordered_multimap<std::size_t, int> policy_indices_;  // by hash
  std::vector<Count> visits_;                                 // by triple
  std::vector<Real> q_;
  std::vector<Real> v_;
  std::vector<int> last_block_;     // by triple
  std::vector<int> block_of_cell_;  // in the current round
  std::vector<std::tuple<int, int, int, Count>> sorted_;
};

/// A round's counts, as they can be read back from a path.
Counts counts_of(const Path& path, const Round& round);

/// The least and greatest of the messages of the agents that `is_honest`.
template <Scalar Number>
void record_honest_range(const trace::Epoch<Number>& played, std::predicate<int> auto is_honest, RobustEpoch& epoch) {
  for (const auto& messages : played.messages) {
    std::optional<std::pair<Number, Number>> range;
    for (int agent = 0; agent < std::ssize(messages); ++agent) {
      if (!is_honest(agent)) continue;
      const Number& value = messages[agent].value;
      range = range ? std::pair(lesser(range->first, value), greater(range->second, value)) : std::pair(value, value);
    }
    if (!range) return;
    epoch.least_honest.push_back(to_real(range->first));
    epoch.most_honest.push_back(to_real(range->second));
  }
}

}  // namespace fedq::claims
