#include "fedq/core/error.hpp"
#include "fedq/episodic/tracing.hpp"
#include "fedq/number/text.hpp"
#include "fedq/oracle/verify.hpp"
#include "sampling_rule.hpp"
#include "table_rules.hpp"
#include "trigger_rule.hpp"

namespace fedq::oracle {
namespace {

/// The reader has checked a round from a file, but a program can hand over anything.
void require_fit(const trace::Round& round, const Shape& shape, int agents) {
  const auto has_size = [](const auto& table, int size, int last_row) {
    return table.empty() || std::ssize(table) == size || std::ssize(table) == size + last_row;
  };
  const auto is_move = [&](const Move& m) {
    return m.from >= 0 && m.from < shape.cells() && m.count > 0 && m.to / shape.states == m.from / shape.states + 1;
  };
  const auto are_moves = [&](const Moves& moves) { return std::ranges::all_of(moves, is_move); };
  const auto are_episodes = [&](const Moves& moves) {
    return std::ranges::all_of(moves, [&](const Move& m) { return is_move(m) && m.to <= shape.cells(); }) &&
           (!round.in_order || moves.size() % shape.horizon == 0);
  };
  if (std::ssize(round.policy) != shape.cells() ||
      !std::ranges::all_of(round.policy, [&](int a) { return a >= 0 && a < shape.actions; }) ||
      std::ssize(round.counts) != agents || !std::ranges::all_of(round.counts, are_episodes) ||
      !has_size(round.last_moves, agents, 0) || !std::ranges::all_of(round.last_moves, are_moves) ||
      !has_size(round.q, shape.triples(), shape.pairs()) || !has_size(round.v, shape.cells(), shape.states)) {
    refuse("the round's policy, counts or tables do not fit the model and the number of agents");
  }
}

template <Scalar Number>
class EpisodicRules final : public Rules<trace::Round> {
 public:
  EpisodicRules(const trace::Header& header, Parameters parameters, const Rational& tolerance)
      : mdp_(std::get<EpisodicMdp>(header.mdp)),
        parameters_(std::move(parameters)),
        findings_({Rule::policy, Rule::trigger, Rule::sampling, Rule::update, Rule::value}, tolerance),
        tables_(mdp_, parameters_, findings_),
        trigger_(parameters_, findings_),
        sampling_(mdp_, header.agents, true, findings_),

        balance_(mdp_.shape.cells() + 1),
        draws_(header.agents) {}

  void add(const trace::Round& round) override {
    require_fit(round, mdp_.shape, parameters_.agents);
    const auto is_tidy = [](const Moves& moves) {
      return std::ranges::adjacent_find(moves, std::greater_equal(),
                                        [](const Move& m) { return std::pair(m.from, m.to); }) == moves.end();
    };
    if (round.in_order ||
        (std::ranges::all_of(round.counts, is_tidy) && std::ranges::all_of(round.last_moves, is_tidy)))
      return judge(round);
    trace::Round tidy = round;
    std::ranges::for_each(tidy.counts, sort_and_merge);
    std::ranges::for_each(tidy.last_moves, sort_and_merge);
    judge(tidy);
  }

  [[nodiscard]] Verification result() const override { return tables_.result(); }

 private:
  void judge(const trace::Round& round) {
    findings_.begin_round();
    const VisitLimits limits =
        checked_limits(tables_.begin_round(round.policy).limits, mdp_.shape.cells(), parameters_.agents);
    trigger_.judge(round, tables_.visits(), limits);
    tables_.finish_round(round);
    for (int agent = 0; agent < parameters_.agents; ++agent) {
      if (!round.in_order) judge_chain(round, agent);
      collect_draws(round, agent);
    }
    sampling_.judge(draws_, round.in_order);
  }

  [[nodiscard]] int triple_of(const trace::Round& round, int cell) const {
    return mdp_.shape.triple(cell, round.policy[cell]);
  }

  /// As many moves must leave a cell as entered it.
  void judge_chain(const trace::Round& round, int agent) {
    const Moves& moves = round.counts[agent];
    for (const auto& [from, to, count] : moves) {
      balance_[from].second += count;
      balance_[to].first += count;
    }
    const auto settle = [&](int cell) {
      const auto [entered, left] = std::exchange(balance_[cell], {});
      if (entered == left || cell < mdp_.shape.states || cell == mdp_.shape.cells()) return;
      Divergence d{mdp_.shape.place_of_cell(cell)};
      d.agent = agent;
      d.quantity = "moves out of this state";
      d.expected = static_cast<double>(entered);
      d.found = static_cast<double>(left);
      d.equation = "as many moves leave a state as entered it";
      d.hint = "counts are [agent][step][state][next], of this round only, and of whole episodes";
      findings_.judge(Rule::sampling, Truth::no, [&] { return d; });
    };
    for (const Move& move : moves) {
      settle(move.from);
      settle(move.to);
    }
  }

  void collect_draws(const trace::Round& round, int agent) {
    const Shape shape = mdp_.shape;
    SamplingRule::Draws& draws = draws_[agent];
    draws.clear();
    auto last_moves = round.last_moves.empty() ? std::span<const Move>() : std::span(round.last_moves[agent]);
    // Last moves line up with their episodes only if every episode has one.
    const bool line_up = round.in_order && last_moves.size() * shape.horizon == round.counts[agent].size();
    const auto add = [&](const Move& move) {
      draws.push_back({triple_of(round, move.from), move.to % shape.states, move.count});
    };
    for (const Move& move : round.counts[agent]) {
      if (move.to < shape.cells()) {
        add(move);
      } else if (line_up) {
        add(last_moves.front());
        last_moves = last_moves.subspan(1);
      } else if (round.in_order) {
        draws.push_back({.state = -1});
      }
    }
    std::ranges::for_each(last_moves, add);
  }

  EpisodicMdp mdp_;
  Parameters parameters_;
  Findings findings_;
  TableRules<Number> tables_;
  TriggerRule trigger_;
  SamplingRule sampling_;

  std::vector<std::pair<Count, Count>> balance_;
  std::vector<SamplingRule::Draws> draws_;
};

}  // namespace

template <>
auto Rules<trace::Round>::of(const trace::Header& header, const Rational& tolerance) -> std::unique_ptr<Rules> {
  if (!find_algorithm(header.algorithm)) refuse_algorithm(header.algorithm);
  const Parameters parameters = parameters_of(header, Algorithm(header.algorithm));
  if (needs_fine_numbers(tolerance)) return std::make_unique<EpisodicRules<Interval>>(header, parameters, tolerance);
  return std::make_unique<EpisodicRules<Bracket>>(header, parameters, tolerance);
}

}  // namespace fedq::oracle
