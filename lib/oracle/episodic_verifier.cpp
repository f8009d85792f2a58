#include "fedq/core/error.hpp"
#include "fedq/episodic/tracing.hpp"
#include "fedq/number/text.hpp"
#include "fedq/oracle/verify.hpp"
#include "sampling_rule.hpp"
#include "table_rules.hpp"
#include "trigger_rule.hpp"

namespace fedq::oracle {
namespace {

Parameters known_parameters(const trace::EpisodicHeader& header) {
  if (!find_algorithm(header.algorithm)) refuse_algorithm(header.algorithm);
  return parameters_of(header);
}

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

}  // namespace

class EpisodicVerifier::Rules {
 public:
  Rules(const trace::EpisodicHeader& header, const Rational& tolerance)
      : mdp_(header.mdp),
        parameters_(known_parameters(header)),
        findings_({Rule::policy, Rule::trigger, Rule::sampling, Rule::update, Rule::value}, tolerance),
        tables_(needs_fine_numbers(tolerance) ? Replay(std::in_place_index<1>, mdp_, parameters_, findings_)
                                              : Replay(std::in_place_index<0>, mdp_, parameters_, findings_)),
        trigger_(parameters_, findings_),
        sampling_(mdp_, header.agents, true, findings_),
        visits_(mdp_.shape.cells()),
        balance_(mdp_.shape.cells() + 1),
        draws_(header.agents) {}

  void require_fit(const trace::Round& round) const { oracle::require_fit(round, mdp_.shape, parameters_.agents); }

  void add(const trace::Round& round) {
    findings_.begin_round();
    std::visit(
        [&](auto& tables) {
          tables.begin_round(round.policy);
          for (int cell = 0; cell < mdp_.shape.cells(); ++cell)
            visits_[cell] = tables.server().entries()[triple_of(round, cell)].visits;
          trigger_.judge(round, visits_, tables.server().limits());
          tables.finish_round(round);
        },
        tables_);
    for (int agent = 0; agent < parameters_.agents; ++agent) {
      if (!round.in_order) judge_chain(round, agent);
      collect_draws(round, agent);
    }
    sampling_.judge(draws_, round.in_order);
  }

  [[nodiscard]] Verification result() const {
    return std::visit([](const auto& tables) { return tables.result(); }, tables_);
  }

 private:
  using Replay = std::variant<TableRules<Bracket>, TableRules<Interval>>;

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
      Divergence d = at_cell(mdp_.shape, cell);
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
  Replay tables_;
  TriggerRule trigger_;
  SamplingRule sampling_;
  std::vector<Count> visits_;
  std::vector<std::pair<Count, Count>> balance_;
  std::vector<SamplingRule::Draws> draws_;
};

EpisodicVerifier::EpisodicVerifier(const trace::EpisodicHeader& header, const Rational& tolerance)
    : rules_(std::make_unique<Rules>(header, tolerance)) {}

EpisodicVerifier::~EpisodicVerifier() = default;

void EpisodicVerifier::add(const trace::Round& round) {
  const auto is_tidy = [](const Moves& moves) {
    return std::ranges::adjacent_find(moves, [](const Move& a, const Move& b) {
             return std::pair(a.from, a.to) >= std::pair(b.from, b.to);
           }) == moves.end();
  };
  rules_->require_fit(round);
  if (round.in_order || (std::ranges::all_of(round.counts, is_tidy) && std::ranges::all_of(round.last_moves, is_tidy)))
    return rules_->add(round);
  trace::Round tidy = round;
  std::ranges::for_each(tidy.counts, sort_and_merge);
  std::ranges::for_each(tidy.last_moves, sort_and_merge);
  rules_->add(tidy);
}

Verification EpisodicVerifier::result() const { return rules_->result(); }

}  // namespace fedq::oracle
