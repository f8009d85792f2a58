#include "fedq/episodic/server.hpp"

#include "fedq/episodic/learning_rate.hpp"
#include "fedq/episodic/trigger.hpp"
#include "fedq/number/interval.hpp"

namespace fedq {
namespace {

/// The first action with the greatest Q. It has no branch, since in early rounds none could be predicted.
template <Ordered Number>
int first_greatest(const Entry<Number>* row, int actions) {
  int best = 0;
  Number greatest = row[0].q;
  for (int action = 1; action < actions; ++action) {
    best += (action - best) * static_cast<int>(row[action].q > greatest);
    greatest = greater(greatest, row[action].q);
  }
  return best;
}

}  // namespace

template <Scalar Number>
Number Entry<Number>::variance() const {
  const auto n = Number(visits);
  const Number first_moment = value_sum / n;
  return greater(square_sum / n - first_moment * first_moment, Number{});  // rounding can go below 0
}

// Line 2. Any first policy is allowed; ours plays action 0.
template <Scalar Number>
Server<Number>::Server(const Parameters& parameters)
    : fixed_(std::make_shared<const Fixed>(Fixed{parameters, make_bonus<Number>(parameters)})),
      shape_(parameters.shape),
      i0_(parameters.i0()),
      keeps_variance_(needs_variance(parameters)),
      horizon_(Number(Count{shape_.horizon})),
      entries_(shape_.triples(), {.q = horizon_, .mean = horizon_}),
      values_(shape_.cells(), horizon_),
      policy_(shape_.cells()),
      limits_(shape_.cells()),
      cases_(shape_.cells()),
      pool_(shape_.cells()),
      pool_position_(shape_.cells(), -1) {
  values_.resize(shape_.cells() + shape_.states);
  for (int cell = 0; cell < shape_.cells(); ++cell) set_action(cell, shape_.playable(cell, 0));
}

// (11), (12), (18) and (19) without their bonuses, which add up to beta_N however the visits are grouped.
template <Scalar Number>
inline void Server<Number>::average_in(Entry<Number>& entry, Count earlier_visits,
                                       const CellReport<Number>& report) const {
  if (report.visits == 1) {
    const auto rate = learning_rate<Number>(shape_.horizon, earlier_visits + 1);
    entry.mean = (Number(Count{1}) - rate) * entry.mean + rate * (report.reward + report.value_sum);
  } else {
    const Number target = report.reward + report.value_sum / Number(report.visits);
    entry.mean = blend(shape_.horizon, earlier_visits, earlier_visits + report.visits, entry.mean, target);
  }
}

template <Scalar Number>
void Server<Number>::absorb(std::span<const CellReport<Number>> reports) {
  if (!std::exchange(round_is_open_, true)) pooled_cells_ = 0;
  for (const CellReport<Number>& report : reports) {
    int& position = pool_position_[report.cell];
    if (is_case_1(report.cell)) {  // one agent's visit at a time
      Entry<Number>& entry = played(report.cell);
      average_in(entry, entry.visits + (position < 0 ? 0 : pool_[position].visits), report);
    }
    if (position < 0) {
      position = pooled_cells_++;
      pool_[position] = report;
    } else {  // line 7
      pool_[position].visits += report.visits;
      pool_[position].value_sum += report.value_sum;
      pool_[position].square_sum += report.square_sum;
    }
  }
}

// In three passes, so that the processor can work on the slow bonuses of several cells at once.
template <Scalar Number>
void Server<Number>::close_round() {
  if (!std::exchange(round_is_open_, false)) pooled_cells_ = 0;
  for (const CellReport<Number>& pool : pooled()) {
    Entry<Number>& entry = played(pool.cell);
    if (!is_case_1(pool.cell)) average_in(entry, entry.visits, pool);  // Case 2: all visits at once
  }
  for (const CellReport<Number>& pool : pooled()) {
    Entry<Number>& entry = played(pool.cell);
    const Count old_visits = std::exchange(entry.visits, entry.visits + pool.visits);
    Number variance{};
    if (keeps_variance_) {  // (15)
      entry.square_sum += pool.square_sum;
      entry.value_sum += pool.value_sum;
      variance = entry.variance();
    }
    entry.bonus = fixed_->bonus({pool.cell, old_visits, entry.visits, entry.bonus, variance});
    entry.q = entry.mean + entry.bonus;
  }
  for (const CellReport<Number>& pool : pooled()) {
    shape_.for_each_unavailable(pool.cell, [&](int triple, int own) { entries_[triple].q = entries_[own].q; });
    values_[pool.cell] = capped_value(pool.cell);
    set_action(pool.cell, policy_[pool.cell]);
    pool_position_[pool.cell] = -1;
  }
}

// V is capped at H; Q is not.
template <Scalar Number>
inline Number Server<Number>::capped_value(int cell) const {
  const Entry<Number>* row = &entries_[shape_.triple(cell, 0)];
  Number best = row[0].q;
  for (int action = 1; action < shape_.actions; ++action) best = greater(best, row[action].q);
  return lesser(horizon_, best);
}

template <Scalar Number>
int Server<Number>::choose_greedy()
  requires Ordered<Number>
{
  int last_changed = -1;
  for (const CellReport<Number>& pool : pooled()) {
    const int best = shape_.playable(pool.cell, first_greatest(&entries_[shape_.triple(pool.cell, 0)], shape_.actions));
    if (best == policy_[pool.cell]) continue;
    set_action(pool.cell, best);
    last_changed = std::max(last_changed, pool.cell);
  }
  return last_changed < 0 ? 0 : last_changed / shape_.states + 1;
}

template <Scalar Number>
void Server<Number>::follow(const Policy& policy) {
  validate(policy, shape_);
  for (int cell = 0; cell < shape_.cells(); ++cell) {
    if (policy[cell] != policy_[cell]) set_action(cell, policy[cell]);
  }
}

template <Scalar Number>
inline void Server<Number>::set_action(int cell, int action) {
  policy_[cell] = action;
  const Count visits = played(cell).visits;
  limits_[cell] = threshold(fixed_->parameters, cell, visits);
  cases_[cell] = visits < i0_ ? Case::one : Case::two;
}

template <Scalar Number>
void Server<Number>::overwrite_q(int cell, std::span<const Number> row) {
  for (int action = 0; action < shape_.actions; ++action) {
    Entry<Number>& entry = entries_[shape_.triple(cell, action)];
    entry.q = row[shape_.playable(cell, action)];
    entry.mean = entry.q - entry.bonus;
  }
  values_[cell] = capped_value(cell);
}

template struct Entry<double>;
template struct Entry<Rational>;
template struct Entry<Interval>;
template struct Entry<Bracket>;
template class Server<double>;
template class Server<Rational>;
template class Server<Interval>;
template class Server<Bracket>;

}  // namespace fedq
