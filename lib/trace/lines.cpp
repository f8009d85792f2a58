#include "fedq/trace/environment.hpp"
#include "fields.hpp"

namespace fedq::trace {
namespace {

using json::Value;

Real table_number(Value value, bool exact) {
  if (value.kind() == json::Kind::integer)
    return value.count(std::numeric_limits<Count>::min(), std::numeric_limits<Count>::max());
  if (!exact && value.kind() == json::Kind::decimal) return Real::around(value.nearest_double(), 0);
  if (const auto non_finite = value.non_finite()) return Real::around(*non_finite, 0);
  return value.rational();
}

/// A table over steps, which may have one more for step H + 1.
Value steps_of(Value table, int horizon) {
  return table.list().size() == horizon + 1 ? table : table.list(horizon, "step");
}

void read_q_of_step(Value table, const Shape& shape, bool exact, std::vector<Real>& q) {
  table.for_each_pair(shape.states, shape.actions, [&](Value entry) { q.push_back(table_number(entry, exact)); });
}

void read_episodes(Value episodes, const Shape& shape, Moves& moves, Moves& last_moves) {
  for (const Value episode : episodes.list()) {
    int step = 0;
    if (episode.list().size() < shape.horizon) {
      episode.refuse(R"(expected {} entries, one per step, or one more; an episode that ends early needs "rewards")",
                     shape.horizon);
    }
    for (const Value state : steps_of(episode, shape.horizon)) {
      const int cell = shape.cell(step, state.index(shape.states));
      if (step == shape.horizon) {
        last_moves.emplace_back(moves.back().from, cell, 1);
      } else {
        if (step > 0) moves.back().to = cell;
        moves.emplace_back(cell, shape.cells(), 1);
      }
      ++step;
    }
  }
}

/// Episodes of a real environment. One of all H steps need not say where it ended.
void read_observed(Value episodes, Value rewards, const Shape& shape, bool exact, Moves& moves, Observed& observed) {
  Value paid = rewards.list(episodes.list().size(), "episode").begin();
  for (const Value episode : episodes) {
    const int steps = paid.filled_list().size();
    if (steps > shape.horizon) paid.refuse("there are {} rewards, but the horizon is {}", steps, shape.horizon);
    if (episode.list().size() != steps + 1 && (episode.size() != steps || steps < shape.horizon))
      episode.refuse("expected {} states, one more than the episode has rewards, but found {}", steps + 1,
                     episode.size());
    Value state = episode.begin();
    int step = 0;
    for (const Value reward : paid) {
      const int cell = shape.cell(step, state.index(shape.states));
      if (step++ > 0) moves.back().to = cell;
      moves.emplace_back(cell, shape.cells(), 1);
      if (!is_finite(observed.rewards.emplace_back(table_number(reward, exact))))
        reward.refuse("a reward must be a finite number");
      ++state;
    }
    const bool is_named = episode.size() > steps && state.kind() != json::Kind::null;
    observed.last_states.push_back(is_named ? static_cast<int>(state.count(-1, shape.states - 1)) : -1);
    ++paid;
  }
}

/// Appends a row of counts as moves from `from` to `first_target` + state, and keeps `total` within the limit.
void read_count_row(Value row, int states, int from, int first_target, Count& total, Moves& moves) {
  row.for_each_in_row(states, [&](int state, Value entry) {
    if (entry.is_bare_zero()) return;
    const Count count = entry.count(0, limits::steps);
    total += count;
    if (total > limits::steps) entry.refuse("the counts add up past the limit of {}", limits::steps);
    if (count > 0) moves.emplace_back(from, first_target + state, count);
  });
}

void read_counts(Value counts, const Shape& shape, Count& total, Moves& moves, Moves& last_moves) {
  int cell = 0;
  for (const Value step : counts.list(shape.horizon, "step")) {
    const int next_step = cell + shape.states;
    for (const Value row : step.list(shape.states, "state")) {
      read_count_row(row, shape.states, cell++, next_step, total, next_step == shape.cells() ? last_moves : moves);
    }
  }
  for (const Move& move : last_moves) {
    if (moves.empty() || moves.back().from != move.from) moves.emplace_back(move.from, shape.cells(), 0);
    moves.back().count += move.count;
  }
}

Message<Real> read_message(Value value, bool exact) {
  const auto non_finite = value.non_finite();
  if (!non_finite) return {table_number(value, exact)};
  if (std::isnan(*non_finite)) return {.kind = Finiteness::nan};
  return {.kind = *non_finite > 0 ? Finiteness::inf : Finiteness::minus_inf};
}

}  // namespace

void read_round(Value line, const Header& header, bool exact, Round& round) {
  line.allow_only({"policy", "limits", "episodes", "counts", "rewards", "q", "v", "comment", "extra"});
  const Tables<Rational>& mdp = tables_of(header.mdp);
  const auto rewards = line.find_given("rewards");
  const Shape shape = rewards ? own_shape(mdp) : mdp.shape;
  round.policy.clear();
  for (const Value step : line.at("policy").list(shape.horizon, "step")) {
    if (!rewards && mdp.legend.has_end_state() && step.list().size() == shape.states - 1) {
      step.refuse(R"(these are the environment's own {} states, which need "rewards" in every round)", step.size());
    }
    for (const Value action : step.list(shape.states, "state")) round.policy.push_back(action.index(shape.actions));
  }
  if (!shape.has_every_action()) line.blame([&] { validate(round.policy, shape); });

  const auto limits = line.find_given("limits");
  round.limits = limits ? read_limits(*limits, shape, header.agents) : std::vector<Count>();

  round.in_order = line.find("episodes").has_value();
  if (round.in_order == line.find("counts").has_value()) line.refuse(R"(give exactly one of "episodes" and "counts")");
  if (rewards && !round.in_order) line.refuse(R"("rewards" go with "episodes", not with "counts")");
  round.observed.assign(rewards ? header.agents : 0, {});
  std::optional<Value> paid;
  if (rewards) paid = rewards->list(header.agents, "agent").begin();
  round.counts.resize(header.agents);
  round.last_moves.resize(header.agents);
  int agent = 0;
  Count total = 0;
  for (const Value samples : line.at(round.in_order ? "episodes" : "counts").list(header.agents, "agent")) {
    Moves& moves = round.counts[agent];
    Moves& last_moves = round.last_moves[agent];
    moves.clear();
    last_moves.clear();
    if (paid) {
      read_observed(samples, *paid, shape, exact, moves, round.observed[agent]);
      ++*paid;
    } else if (round.in_order) {
      read_episodes(samples, shape, moves, last_moves);
    } else {
      read_counts(samples, shape, total, moves, last_moves);
    }
    ++agent;
  }

  round.q.clear();
  if (const auto q = line.find_given("q")) {
    for (const Value step : steps_of(*q, shape.horizon)) read_q_of_step(step, shape, exact, round.q);
    shape.mirror(round.q);
  }
  round.v.clear();
  if (const auto v = line.find_given("v")) {
    for (const Value step : steps_of(*v, shape.horizon)) {
      for (const Value entry : step.list(shape.states, "state")) round.v.push_back(table_number(entry, exact));
    }
  }
}

void read_epoch(Value line, const Header& header, bool exact, Epoch<Real>& epoch) {
  const Shape shape = tables_of(header.mdp).shape;
  line.allow_only({"messages", "q", "buckets", "counts", "comment", "extra"});
  epoch.messages.resize(shape.pairs());
  for (auto& messages : epoch.messages) messages.clear();
  for (const Value table : line.at("messages").list(header.agents, "agent")) {
    int pair = 0;
    table.for_each_pair(shape.states, shape.actions,
                        [&](Value entry) { epoch.messages[pair++].push_back(read_message(entry, exact)); });
  }
  epoch.q.clear();
  read_q_of_step(line.at("q"), shape, exact, epoch.q);
  shape.mirror(epoch.q);
  shape.mirror(epoch.messages);

  epoch.counts.clear();
  if (const auto counts = line.find_given("counts")) {
    Count total = 0;
    for (const Value table : counts->list(header.agents, "agent")) {
      auto& moves = epoch.counts.emplace_back();
      if (table.kind() == json::Kind::null) continue;
      table.for_each_pair(shape.states, shape.actions, [&, &list = moves.emplace(), pair = -1](Value row) mutable {
        if (!shape.has(++pair)) return;
        read_count_row(row, shape.states, pair, 0, total, list);
        if (list.empty() || list.back().from != pair) row.refuse("the row has no sample");
      });
    }
  }
  epoch.counts.resize(header.agents);
  epoch.buckets.clear();
  epoch.pair_buckets.clear();
  if (const auto buckets = line.find_given("buckets"))
    read_buckets(*buckets, header, epoch.buckets, epoch.pair_buckets);
}

}  // namespace fedq::trace
