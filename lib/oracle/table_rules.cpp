#include "table_rules.hpp"

#include "update_hints.hpp"

namespace fedq::oracle {
namespace {

template <Scalar Number>
Entry<double> rough(const Entry<Number>& e) {
  return {e.visits,           to_double(e.q),          to_double(e.mean),
          to_double(e.bonus), to_double(e.square_sum), to_double(e.value_sum)};
}

constexpr std::string_view last_row_hint = "a known slip gives this: a non-zero value after the last step";

}  // namespace

template <Scalar Number>
TableRules<Number>::TableRules(const EpisodicMdp& mdp, const Parameters& parameters, Findings& findings)
    : mdp_(mdp),
      shape_(mdp.shape),
      findings_(findings),
      learner_(mdp, parameters),
      own_(learner_),
      bonus_cap_((parameters.c * sqrt(pow(Real(shape_.horizon), 3) * parameters.iota) / 2).bracket()),
      q_(shape_.triples(), shape_.horizon),
      before_(shape_.cells()),
      best_before_(shape_.cells() + 1) {}

template <Scalar Number>
Real TableRules<Number>::best_q(int cell) const {
  Real best = q_[shape_.triple(cell, 0)];
  for (int action = 1; action < shape_.actions; ++action) best = greater(best, q_[shape_.triple(cell, action)]);
  return best;
}

template <Scalar Number>
int TableRules<Number>::best_action(int cell) const {
  const auto row = std::span(q_).subspan(shape_.triple(cell, 0), shape_.actions);
  return static_cast<int>(std::ranges::max_element(row, {}, [](const Real& q) { return to_double(q); }) - row.begin());
}

template <Scalar Number>
void TableRules<Number>::begin_round(const Policy& policy) {
  learner_.server.follow(policy);
  for (int cell = 0; cell < shape_.cells(); ++cell) {
    const int triple = shape_.triple(cell, policy[cell]);
    const Real& best = best_before_[cell] = best_q(cell);
    const bool is_the_best = q_[triple].bracket().low == best.bracket().low && best_action(cell) == policy[cell];
    findings_.judge(Rule::policy, is_the_best ? Truth::yes : findings_.agrees(q_[triple], best), [&] {
      Divergence d = at_cell(shape_, cell, policy[cell]);
      d.quantity = "action";
      d.expected = best_action(cell);
      d.found = policy[cell];
      d.equation = "(13) the policy plays an action of greatest Q";
      d.inputs = {{"greatest Q", to_double(best)}, {"Q of the action played", to_double(q_[triple])}};
      d.hint = "a line's policy is the one played in its round, greedy for the q of the line before";
      if (possibly(q_[triple] >= shape_.horizon))
        d.hint = "a known slip gives this: the policy is taken from Q capped at H";
      if (!q_was_logged_)
        d.hint += "; that line has no q, so the replayed table was used, and the update may be the cause";
      return d;
    });
    before_[cell] = server().entries()[triple];
  }
  values_before_ = server().values();
}

// Case 1 takes visits one at a time. By (4) each agent has at most one, but a trace that breaks (4) can have more.
template <Scalar Number>
std::vector<int> TableRules<Number>::feed(const trace::Round& round, Learner<Number>& learner) const {
  const Count i0 = server().parameters().i0();
  std::vector<int> open_cells;
  for (const Moves& moves : round.counts) {
    const auto is_case_1 = [&](const Move& move) { return before_[move.from].visits < i0; };
    if (round.in_order && std::ranges::any_of(moves, is_case_1)) {
      for (std::size_t first = 0; first < moves.size(); first += shape_.horizon)
        learner.report(std::span(moves).subspan(first, shape_.horizon));
      continue;
    }
    learner.report(moves);
    for (std::size_t i = 1; !round.in_order && i < moves.size(); ++i) {
      const bool differ = to_double(values_before_[moves[i].to]) != to_double(values_before_[moves[i - 1].to]);
      if (moves[i].from == moves[i - 1].from && is_case_1(moves[i]) && differ) open_cells.push_back(moves[i].from);
    }
  }
  learner.server.close_round();
  return open_cells;
}

template <Scalar Number>
void TableRules<Number>::replay(const trace::Round& round) {
  const Count i0 = server().parameters().i0();
  for (const int cell : feed(round, learner_)) leave_open(round, cell);
  if (own_) {
    own_->server.follow(round.policy);
    feed(round, *own_);
  }

  const bool bernstein = is_bernstein(server().parameters().algorithm);
  for (const CellReport<Number>& pool : server().pooled()) {
    const int triple = shape_.triple(pool.cell, round.policy[pool.cell]);
    const Entry<Number>& entry = server().entries()[triple];
    q_[triple] = Real(entry.q);
    ++(before_[pool.cell].visits < i0 ? pending_.case_1 : pending_.case_2);
    if (bernstein && certainly(Real(entry.bonus) * sqrt(Real(Bracket(entry.visits))) < bonus_cap_)) ++pending_.variance;
  }
}

/// Counts do not give the order of the visits. Another order moves Q by less than the spread of the next values.
template <Scalar Number>
void TableRules<Number>::leave_open(const trace::Round& round, int cell) {
  own_.reset();
  double spread = 0;
  for (const Number& value : values_before_) spread = std::max(spread, 2 * std::abs(to_double(value)));
  const int triple = shape_.triple(cell, round.policy[cell]);
  learner_.server.overwrite_q(triple, server().entries()[triple].q + from_real<Number>(Real(Bracket(-spread, spread))));
}

template <Scalar Number>
void TableRules<Number>::finish_round(const trace::Round& round) {
  replay(round);
  if (!round.q.empty()) judge_q(round);
  q_was_logged_ = !round.q.empty();
  judge_v(round);
}

template <Scalar Number>
void TableRules<Number>::judge_q(const trace::Round& round) {
  for (int triple = 0; triple < std::ssize(round.q); ++triple) {
    const bool is_real = triple < shape_.triples();
    findings_.judge(Rule::update, findings_.agrees(round.q[triple], is_real ? q_[triple] : Real()),
                    [&] { return describe_update(round, triple); });
    if (!is_real || !is_finite(round.q[triple])) continue;
    if (own_) {
      findings_.judge_drift(round.q[triple], Real(own_->server.entries()[triple].q),
                            [&] { return at_cell(shape_, triple / shape_.actions, triple % shape_.actions); });
    }
    q_[triple] = round.q[triple];
    learner_.server.overwrite_q(triple, from_real<Number>(round.q[triple]));
  }
  checked_ = pending_;
}

template <Scalar Number>
void TableRules<Number>::judge_v(const trace::Round& round) {
  for (int cell = 0; cell < std::max<int>(shape_.cells(), static_cast<int>(round.v.size())); ++cell) {
    const bool is_real = cell < shape_.cells();
    const Real expected = is_real ? lesser(best_q(cell), shape_.horizon) : Real();
    const bool is_usable = !round.v.empty() && is_finite(round.v[cell]);
    if (is_real) learner_.server.overwrite_v(cell, from_real<Number>(is_usable ? round.v[cell] : expected));
    if (round.v.empty()) continue;
    findings_.judge(Rule::value, findings_.agrees(round.v[cell], expected), [&] {
      Divergence d = at_cell(shape_, cell);
      d.quantity = "V";
      d.expected = to_double(expected);
      d.found = to_double(round.v[cell]);
      d.equation = is_real ? "(13) V = min(H, max_a Q)" : "V is 0 after the last step";
      d.hint = last_row_hint;
      if (!is_real) return d;
      const double best = to_double(best_q(cell));
      d.inputs = {{"H", shape_.horizon}, {"max_a Q", best}};
      std::vector<std::string_view> slips;
      if (explains(best, d)) slips.emplace_back("V not capped at H");
      if (explains(std::min<double>(best, shape_.horizon - d.step), d)) slips.emplace_back("V capped at H - h + 1");
      if (explains(to_double(values_before_[cell]), d)) slips.emplace_back("V from before the update");
      d.hint = slips.empty() ? "V comes from the q of the same line, over all actions" : name_slips(slips);
      return d;
    });
  }
}

template <Scalar Number>
Divergence TableRules<Number>::describe_update(const trace::Round& round, int triple) const {
  const int cell = triple / shape_.actions;
  Divergence d = at_cell(shape_, cell, triple % shape_.actions);
  d.quantity = "Q";
  d.found = to_double(round.q[triple]);
  if (triple >= shape_.triples()) {
    d.equation = "Q is 0 after the last step";
    d.hint = last_row_hint;
    return d;
  }
  d.expected = to_double(q_[triple]);
  UpdateInputs inputs{d.step, to_double(mdp_.reward(triple)), rough(before_[cell]), rough(server().entries()[triple])};

  for (int agent = 0; agent < std::ssize(round.counts) && d.action == round.policy[cell]; ++agent) {
    for (const auto& [from, to, count] : round.counts[agent]) {
      if (from == cell)
        inputs.samples.push_back({agent, count, to_double(values_before_[to]), to_double(best_before_[to])});
    }
  }
  if (inputs.samples.empty()) {
    d.equation = "a triple that the round did not visit keeps its Q";
    d.inputs = {{"N", static_cast<double>(inputs.after.visits)}, {"visits", 0}};
    d.hint = inputs.after.visits == 0 ? "Q starts at H at every step, and stays there until its first visit"
                                      : "only the action played in a visited state is updated";
  } else {
    explain_update(server().parameters(), inputs, d);
  }
  if (!q_was_logged_) d.hint += "; the line before has no q, so the cause may lie in an earlier round";
  return d;
}

template <Scalar Number>
Verification TableRules<Number>::result() const {
  const Count checked = checked_.case_1 + checked_.case_2;
  Verification result = findings_.result(checked, pending_.case_1 + pending_.case_2 - checked);
  result.case_1_updates = checked_.case_1;
  result.case_2_updates = checked_.case_2;
  result.variance_updates = checked_.variance;
  return result;
}

template class TableRules<Bracket>;
template class TableRules<Interval>;

}  // namespace fedq::oracle
