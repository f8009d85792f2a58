#include <bit>

#include "fedq/episodic/bonus.hpp"
#include "slips.hpp"

namespace fedq::oracle {
namespace {

/// The declared b_t for the visits of this update, and for one more.
std::function<double(double)> tabulated_bonus(const Parameters& p, const UpdateInputs& in) {
  const auto table = std::make_shared<std::vector<double>>();
  const Situation situation{p.shape, p.agents, in.step};
  BonusInput input{situation, Real::around(in.after.variance, 0), p.c, p.iota};
  for (input.visits = in.before.visits + 1; input.visits <= in.after.visits + 1; ++input.visits)
    table->push_back(to_double(p.variant.bonus_per_visit(input)));
  return [table, first = in.before.visits + 1](double t) { return table->at(static_cast<Count>(t) - first); };
}

}  // namespace

Attempt::Attempt(const Parameters& p, const UpdateInputs& inputs)
    : parameters(&p),
      in(&inputs),
      horizon(p.shape.horizon),
      c(to_double(p.c)),
      iota(to_double(p.iota)),
      q(inputs.before.q),
      grouping(inputs.before.visits < p.i0() ? Grouping::each_visit : Grouping::pooled),
      samples(inputs.samples),
      rate([h = horizon](double t) { return (h + 1) / (h + t); }),
      added_bonus(inputs.added_bonus(p.shape.horizon)) {
  if (p.variant.bonus_per_visit) {
    bonus = tabulated_bonus(p, inputs);
  } else if (p.properties().bonus == Properties::Bonus::hoeffding) {
    bonus = [scale = c * std::sqrt(std::pow(horizon, 3) * iota)](double t) { return scale / std::sqrt(t); };
  } else if (p.properties().is_bernstein()) {
    bonus_at = [beta = make_bonus<double>(p), &inputs](double variance) {
      return beta({0, inputs.before.visits, inputs.after.visits, 0, variance});
    };
  }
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

double Attempt::result() const {
  double estimate = q;
  double t = static_cast<double>(in->before.visits) + shift;
  // The target is the same for all of an agent's visits, unless they are taken singly.
  std::pair<int, double> known{-1, 0};
  for (const auto& sample : samples) {
    const bool is_stale = known.first < 0 || grouping == Grouping::each_visit ||
                          (grouping == Grouping::each_agent && known.first != sample.agent);
    if (is_stale) known = {sample.agent, target(sample)};
    for (Count i = 0; i < sample.count; ++i) {
      ++t;
      const double eta = swaps_rate ? 1 - rate(t) : rate(t);
      estimate = (1 - eta) * (feeds_forward ? estimate : q) + eta * (known.second + (bonus ? bonus(t) : 0));
    }
  }
  return std::min(cap, estimate + (bonus ? 0 : added_bonus));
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
