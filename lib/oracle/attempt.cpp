#include "attempt.hpp"

#include <bit>

#include "episodic/weighted_roots.hpp"

namespace fedq::oracle {

double UpdateInputs::added_bonus(int horizon) const {
  return after.bonus - kept_share<double>(horizon, before.visits, after.visits) * before.bonus;
}

RoughTuning::RoughTuning(const Parameters& p)
    : parameters(&p),
      c(to_double(p.c)),
      iota(to_double(p.iota)),
      weighted_roots(WeightedRoots<double>(p.shape.horizon)) {}

Attempt::Attempt(const RoughTuning& tuning, const UpdateInputs& inputs)
    : tuning(&tuning),
      in(&inputs),
      horizon(tuning.parameters->shape.horizon),
      q(inputs.before.q),
      grouping(inputs.before.visits < tuning.parameters->i0() ? Grouping::each_visit : Grouping::pooled),
      samples(inputs.samples),
      bonus(tuning.parameters->properties().bonus),
      c(tuning.c),
      iota(tuning.iota),
      cube(horizon * horizon * horizon),
      agents(tuning.parameters->agents),
      actions(tuning.parameters->shape.actions),
      variance(inputs.after.variance),
      old_variance(inputs.before.variance) {
  if (tuning.parameters->variant.bonus_per_visit) declared_ = std::make_shared<std::vector<double>>();
}

double Attempt::mean_target(std::optional<int> agent) const {
  double sum = 0;
  double count = 0;
  for (const auto& sample : samples) {
    if (agent && sample.agent != *agent) continue;
    sum += static_cast<double>(sample.count) * (sample.reward + sample.value);
    count += static_cast<double>(sample.count);
  }
  return sum / count;
}

double Attempt::target(const UpdateInputs::Sample& sample) const {
  if (grouping == Grouping::each_visit) return sample.reward + sample.value;
  if (grouping == Grouping::each_agent) return mean_target(sample.agent);
  if (grouping == Grouping::pooled) return mean_target({});
  double sum = 0;
  double agents = 0;
  for (int last = -1; const auto& other : samples) {
    if (std::exchange(last, other.agent) == other.agent) continue;
    sum += mean_target(other.agent);
    ++agents;
  }
  return sum / agents;
}

bool Attempt::has_bonus_per_visit() const {
  return bonus == Properties::Bonus::hoeffding || (bonus == Properties::Bonus::other && declared_);
}

bool Attempt::goes_visit_by_visit() const {
  return has_plain_rate || swaps_rate || !feeds_forward || uses_last_bonus || (shift > 0 && declared_);
}

double Attempt::bonus_of_visit(Count t) const {
  if (bonus == Properties::Bonus::hoeffding)
    return c * std::sqrt(cube * iota / static_cast<double>(uses_last_bonus ? in->after.visits : t));
  const Parameters& p = *tuning->parameters;
  const Count index = std::max<Count>(0, t - in->before.visits - 1);
  while (std::ssize(*declared_) <= index) {
    const Situation situation{p.shape, p.agents, in->step, in->before.visits + 1 + std::ssize(*declared_)};
    declared_->push_back(
        to_double(p.variant.bonus_per_visit({situation, Real::around(in->after.variance, 0), p.c, p.iota})));
  }
  return (*declared_)[index];
}

// (17).
double Attempt::half_beta(Count t, double w) const {
  if (t == 0) return 0;
  const auto n = static_cast<double>(t);
  const double roots = horizon * horizon * horizon * std::sqrt(tuning->parameters->shape.states * actions) *
                       (std::sqrt(horizon) + std::sqrt(agents));
  return c / 2 *
         std::min(std::sqrt(horizon * iota / n * (w + horizon)) + tuning->iota * roots / n, std::sqrt(cube * iota / n));
}

double Attempt::added_bonus(Count visits, double kept) const {
  if (bonus == Properties::Bonus::other) return in->after.bonus - kept * in->before.bonus;
  const bool is_hoeffding = bonus == Properties::Bonus::hoeffding;
  const Count from = in->before.visits + (is_hoeffding || shift < 0 ? shift : 0);  // (17) has no value at a start of 1

  if (is_hoeffding)
    return c * std::sqrt(cube * iota) * (tuning->weighted_roots(from + visits) - kept * tuning->weighted_roots(from));
  return half_beta(from + visits, variance) - kept * (old_variance ? half_beta(from, *old_variance) : in->before.bonus);
}

double Attempt::result() const {
  const Count first = in->before.visits + shift;
  if (first < 0) return std::numeric_limits<double>::quiet_NaN();  // the bonus takes its root
  const bool singly = goes_visit_by_visit();
  const bool adds_each = singly && has_bonus_per_visit();
  const int steps = tuning->parameters->shape.horizon;
  double estimate = q;
  double kept = 1;
  Count t = first;
  // The target is the same for all of an agent's visits, unless they are taken singly.
  std::pair<int, double> known{-1, 0};
  for (const auto& sample : samples) {
    const bool is_stale = known.first < 0 || grouping == Grouping::each_visit ||
                          (grouping == Grouping::each_agent && known.first != sample.agent);
    if (is_stale) known = {sample.agent, target(sample)};
    if (!singly) estimate = blend(steps, t, t + sample.count, estimate, known.second);
    for (Count i = t + 1; singly && i <= t + sample.count; ++i) {
      const auto n = static_cast<double>(i);
      const double rate = has_plain_rate ? 1 / n : (horizon + 1) / (horizon + n);
      const double eta = swaps_rate ? 1 - rate : rate;
      kept *= 1 - eta;
      estimate =
          (1 - eta) * (feeds_forward ? estimate : q) + eta * (known.second + (adds_each ? bonus_of_visit(i) : 0));
    }
    t += sample.count;
  }
  if (!singly) kept = kept_share<double>(steps, first, t);
  return std::min(cap, estimate + (adds_each || t == first ? 0 : added_bonus(t - first, kept)));
}

double Attempt::result_nearest(double found) const {
  if (!draws_rewards) return result();
  Attempt drawn = *this;
  drawn.samples.clear();
  for (UpdateInputs::Sample sample : samples)
    drawn.samples.insert(drawn.samples.end(), std::exchange(sample.count, 1), sample);
  double nearest = std::numeric_limits<double>::infinity();
  for (unsigned paid = 0; std::cmp_less_equal(std::bit_width(paid), drawn.samples.size()); ++paid) {
    for (unsigned bits = paid; auto& sample : drawn.samples) sample.reward = std::exchange(bits, bits / 2) % 2;
    if (const double value = drawn.result(); std::abs(value - found) < std::abs(nearest - found)) nearest = value;
  }
  return nearest;
}

}  // namespace fedq::oracle
