#include "fedq/core/error.hpp"
#include "fedq/episodic/tracing.hpp"
#include "fedq/number/text.hpp"
#include "fedq/oracle/verify.hpp"
#include "observed_rule.hpp"
#include "start_tally.hpp"
#include "table_rules.hpp"
#include "trigger_rule.hpp"

namespace fedq::oracle {
namespace {

constexpr Count most_bonuses_per_round = 1'000'000;

bool is_observed_in_full(const trace::Round& round, const Shape& shape) {
  const auto fits = [&](const Moves& moves, const trace::Observed& observed) {
    const auto is_step = [&](const Move& m) {
      return m.from >= 0 && m.from < shape.cells() && m.count == 1 && m.to <= shape.cells() &&
             (m.to == shape.cells() || m.to / shape.states == m.from / shape.states + 1);
    };
    return std::ranges::all_of(moves, is_step) && observed.rewards.size() == moves.size() &&
           std::ssize(observed.last_states) == std::ranges::count(moves, shape.cells(), &Move::to) &&
           std::ranges::all_of(observed.last_states, [&](int state) { return state >= -1 && state < shape.states; });
  };
  return round.in_order && std::ranges::equal(round.counts, round.observed, fits);
}

std::vector<std::string> in_words(const trace::Declared& declared) {
  std::vector<std::string> words;
  for (const auto& [name, table] : {std::pair{"Q", &declared.q0}, {"V", &declared.v0}}) {
    if (table->empty()) continue;
    const bool is_even = std::ranges::count(*table, table->front()) == std::ssize(*table);
    words.push_back(fmt::format("{} starts at {}", name, is_even ? to_text(table->front()) : "a table of its own"));
  }
  if (!declared.bonus.empty())
    words.push_back(fmt::format("the bonus {} = {}", declared.is_cumulative ? "beta_t" : "b_t", declared.bonus));
  return words;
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
      std::ssize(round.counts) != agents ||
      !(round.observed.empty() ? std::ranges::all_of(round.counts, are_episodes) : is_observed_in_full(round, shape)) ||
      !has_size(round.last_moves, agents, 0) || !std::ranges::all_of(round.last_moves, are_moves) ||
      !has_size(round.q, shape.triples(), shape.pairs()) || !has_size(round.v, shape.cells(), shape.states)) {
    refuse("the round's policy, counts or tables do not fit the model and the number of agents");
  }
}

template <Scalar Number>
class EpisodicRules final : public Rules<trace::Round> {
 public:
  EpisodicRules(const trace::Header& header, Parameters parameters, const Rational& tolerance, bool has_rewards)
      : mdp_(has_rewards ? trace::own_model(std::get<EpisodicMdp>(header.mdp)) : std::get<EpisodicMdp>(header.mdp)),
        parameters_(with_shape(std::move(parameters), header, mdp_.shape)),
        declared_(in_words(header.declared)),
        findings_({Rule::policy, Rule::trigger, Rule::sampling, Rule::update, Rule::value}, tolerance,
                  slips_of(parameters_, has_rewards)),
        tables_(mdp_, parameters_, header.declared, findings_),
        trigger_(parameters_, findings_),
        sampling_(tables_of(header.mdp), header.agents, true, findings_),
        starts_(tables_of(header.mdp).initial, mdp_.shape.states),
        balance_(mdp_.shape.cells() + 1),
        draws_(header.agents),
        has_played_(header.agents) {
    if (has_rewards) observed_.emplace(header, tolerance, findings_);
  }

  void add(const trace::Round& round) override {
    if (round.observed.empty() == observed_.has_value()) refuse("every round must have rewards, or none");
    require_fit(round, mdp_.shape, parameters_.agents);
    if (parameters_.variant.bonus_per_visit && !round.in_order) require_few_visits(round.counts);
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

  [[nodiscard]] Verification result() const override {
    Verification result = tables_.result();
    result.declared = declared_;
    const auto idle = std::ranges::count(has_played_, 0);
    const auto first_idle = std::ranges::find(has_played_, 0) - has_played_.begin();
    if (idle > 0) {
      result.notes.push_back(fmt::format("agent {}{} never played, so the trace shows nothing of {}", first_idle,
                                         idle > 1 ? fmt::format(" and {} more", idle - 1) : "",
                                         idle > 1 ? "them" : "it"));
    }
    starts_.add_note(result.notes);
    if (observed_) observed_->qualify(result);
    return result;
  }

 private:
  /// S enters Bernstein's bonus, and the defaults of some rivals.
  static Parameters with_shape(Parameters parameters, const trace::Header& header, const Shape& shape) {
    if (std::exchange(parameters.shape, shape).states != shape.states) complete(parameters, header.own);
    return parameters;
  }

  void require_few_visits(const Counts& counts) const {
    Count visits = 0;
    for (const Moves& moves : counts) {
      for (const Move& move : moves) visits += std::min(move.count, most_bonuses_per_round + 1);
    }
    if (visits <= most_bonuses_per_round) return;
    refuse(R"(round {} has over {} visits, too many to add up a "bonus" for each; declare a "cumulative_bonus")",
           findings_.round() + 1, most_bonuses_per_round);
  }

  void judge(const trace::Round& round) {
    findings_.begin_round();
    const VisitLimits limits =
        checked_limits(tables_.begin_round(round).limits, mdp_.shape.cells(), parameters_.agents);
    trigger_.judge(round, tables_.visits(), limits);
    tables_.finish_round(round);
    for (int agent = 0; agent < parameters_.agents; ++agent) {
      if (!round.in_order) judge_chain(round, agent);
      has_played_[agent] |= round.counts[agent].empty() ? 0 : 1;
      starts_.add(round.counts[agent]);
      draws_[agent].clear();
      observed_ ? observed_->judge(round, agent, draws_[agent]) : collect_draws(round, agent);
    }
    sampling_.judge(draws_, round.in_order);
    if (parameters_.agents > 1 && std::ranges::count(has_played_, 0) == 0) findings_.blindness().expose(idle_agent_);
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
  std::vector<std::string> declared_;
  Findings findings_;
  TableRules<Number> tables_;
  TriggerRule trigger_;
  SamplingRule sampling_;
  std::optional<ObservedRule> observed_;
  StartTally starts_;
  std::vector<std::pair<Count, Count>> balance_;
  std::vector<SamplingRule::Draws> draws_;
  std::vector<int> has_played_;  // by agent
  const Slip& idle_agent_ = slip_called(idle_agent);
};

/// Only the first round says whether the learner's tables have the model's states or the environment's own.
template <Scalar Number>
class RulesByFirstRound final : public Rules<trace::Round> {
 public:
  RulesByFirstRound(trace::Header header, Parameters parameters, Rational tolerance)
      : header_(std::move(header)), parameters_(std::move(parameters)), tolerance_(std::move(tolerance)) {
    // Whatever can be refused before a round is. Declared tables cannot, if there are two shapes that they may have.
    if (!header_.declared.has_start()) rules_.emplace(header_, parameters_, tolerance_, false);
  }

  void add(const trace::Round& round) override {
    if (!has_begun_ && (!rules_ || !round.observed.empty()))
      rules_.emplace(header_, parameters_, tolerance_, !round.observed.empty());
    has_begun_ = true;
    rules_.value().add(round);
  }

  [[nodiscard]] Verification result() const override {
    return rules_ ? rules_->result()
                  : Verification{.reason = "no round has q", .blind_to = known_slips(header_.algorithm)};
  }

 private:
  trace::Header header_;
  Parameters parameters_;
  Rational tolerance_;
  std::optional<EpisodicRules<Number>> rules_;
  bool has_begun_ = false;
};

}  // namespace

template <>
auto Rules<trace::Round>::of(const trace::Header& header, const Rational& tolerance) -> std::unique_ptr<Rules> {
  if (!find_algorithm(header.algorithm)) refuse_algorithm(header.algorithm);
  const bool fine = needs_fine_numbers(tolerance);
  const Parameters parameters =
      parameters_of(header, Algorithm(header.algorithm), fine ? Digits::fifty : Digits::of_doubles);
  if (fine) return std::make_unique<RulesByFirstRound<Interval>>(header, parameters, tolerance);
  return std::make_unique<RulesByFirstRound<Bracket>>(header, parameters, tolerance);
}

}  // namespace fedq::oracle
