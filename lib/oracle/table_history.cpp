#include "table_history.hpp"

namespace fedq::oracle {

TableHistory::TableHistory(const Parameters& parameters)
    : tuning(parameters),
      shape(parameters.shape),
      q(shape.triples()),
      earlier_q(q),
      values(shape.cells() + 1),
      earlier_values(values),
      policy(shape.cells()),
      visits(shape.triples()),
      first_round(shape.cells()),
      sums_(parameters.properties().is_bernstein() ? shape.triples() : 0) {}

void TableHistory::add(const trace::Round& round, Count number) {
  number_ = number;
  if (number == 1) earlier_values = values;
  for (const Moves& moves : round.counts) {
    for (const auto& [from, to, count] : moves) {
      const int triple = shape.triple(from, round.policy[from]);
      visits[triple] += count;
      if (first_round[from] == 0) first_round[from] = number;
      if (sums_.empty()) continue;
      sums_[triple].values += static_cast<double>(count) * values[to];
      sums_[triple].squares += static_cast<double>(count) * values[to] * values[to];
    }
  }
}

ValueInputs TableHistory::value_inputs(int cell, double value, double earlier, bool is_unvisited) const {
  const int steps_left = shape.horizon - cell / shape.states;
  // Until its first visit V may be a declared one, which does not come from Q.
  if (is_unvisited) return {value, value, value, value, static_cast<double>(steps_left), true};
  const auto row = std::span(q).subspan(shape.triple(cell, 0), shape.actions);
  return {value, std::ranges::max(row), row[policy[cell]], earlier, static_cast<double>(steps_left)};
}

ValueInputs TableHistory::value_after_round(int cell, double value) const {
  return value_inputs(cell, value, values[cell], first_round[cell] == 0);
}

double TableHistory::merit(const Slip& slip, int triple) const {
  return slip.merit({q[triple], earlier_q[triple], static_cast<double>(shape.horizon)});
}

void TableHistory::complete(UpdateInputs& inputs, const trace::Round& round, int cell) const {
  inputs.saw_rewards = !round.observed.empty();
  for (int agent = 0; agent < std::ssize(round.counts); ++agent) {
    std::span<const Move> moves = round.counts[agent];
    if (!round.in_order) moves = std::ranges::equal_range(moves, cell, {}, &Move::from);  // they are sorted
    std::size_t episode = 0;
    for (std::size_t i = 0; i < moves.size(); episode += moves[i++].to == shape.cells() ? 1 : 0) {
      const auto& [from, to, count] = moves[i];
      if (from != cell) continue;
      UpdateInputs::Sample& sample =
          inputs.samples.emplace_back(UpdateInputs::Sample{agent, count, values[to], inputs.reward});
      if (to < shape.cells())
        sample.next =
            value_inputs(to, values[to], earlier_values[to], first_round[to] == 0 || first_round[to] == number_);
      if (!inputs.saw_rewards) continue;
      const trace::Observed& observed = round.observed[agent];
      sample.reward = to_double(observed.rewards[i]);
      if (to == shape.cells() && inputs.step + 1 < shape.horizon && observed.last_states[episode] >= 0)
        sample.after_end = values[shape.cell(inputs.step + 1, observed.last_states[episode])];
    }
  }
  if (!sums_.empty() && !inputs.samples.empty()) add_moments(inputs, cell, round.policy[cell]);
}

void TableHistory::add_moments(UpdateInputs& inputs, int cell, int action) const {
  inputs.mean_value = sums_[shape.triple(cell, action)].values / static_cast<double>(inputs.after.visits);
  Sums all;
  double count = 0;
  for (int triple = shape.triple(cell, 0); triple < shape.triple(cell + 1, 0); ++triple) {
    all = {all.values + sums_[triple].values, all.squares + sums_[triple].squares};
    count += static_cast<double>(visits[triple]);
  }
  inputs.cell_variance = all.squares / count - (all.values / count) * (all.values / count);
}

}  // namespace fedq::oracle
