#include "slips.hpp"

namespace fedq::oracle {
namespace {

using Sample = UpdateInputs::Sample;

constexpr Count most_rewards_drawn = 10;  // every outcome is tried, and too many would fit any value

void set_values(Attempt& a, std::invocable<const Sample&> auto value) {
  for (Sample& sample : a.samples) sample.value = value(sample);
}

/// b_t = scale / sqrt(t).
void set_scale(Attempt& a, double scale) {
  a.bonus = [scale](double t) { return scale / std::sqrt(t); };
}

void set_variance(Attempt& a, double variance) { a.added_bonus += a.bonus_at(variance) - a.in->after.bonus; }

/// H - h + 1 at the step of the update.
double steps_left(const Attempt& a) { return a.horizon - a.in->step; }
double hoeffding_scale(const Attempt& a) { return a.c * std::sqrt(std::pow(a.horizon, 3) * a.iota); }
double visits_after(const Attempt& a) { return static_cast<double>(a.in->after.visits); }

bool is_first_update(const Attempt& a) { return a.in->before.visits == 0; }
bool has_paper_bonus(const Attempt& a) { return !a.parameters->variant.has_bonus(); }
bool has_hoeffding_bonus(const Attempt& a) { return a.parameters->properties().bonus == Properties::Bonus::hoeffding; }
bool has_bernstein_bonus(const Attempt& a) { return a.parameters->properties().is_bernstein(); }

}  // namespace

std::span<const Slip> update_slips() {
  using enum Slip::Part;
  using enum Attempt::Grouping;
  static const std::vector<Slip> table{
      {"eta-swapped", "eta and 1 - eta swapped", swap, [](Attempt& a) { a.swaps_rate = true; }},
      {"counts-from-one", "visit counts that start at 1", count, [](Attempt& a) { a.shift = 1; }},
      {"rate-one-over-t", "the learning rate 1 / t", rate, [](Attempt& a) { a.rate = [](double t) { return 1 / t; }; }},
      {"v-capped-at-steps-left", "V capped at H - h + 1", v_cap,
       [](Attempt& a) { set_values(a, [&](const Sample& s) { return std::min(s.value, steps_left(a) - 1); }); }},
      {"v-uncapped", "V not capped at H", v_cap,
       [](Attempt& a) { set_values(a, [](const Sample& s) { return s.uncapped; }); }},
      {"v-starts-at-zero", "V that starts at 0", v_start,
       [](Attempt& a) { set_values(a, [](const Sample& s) { return s.is_unvisited ? 0 : s.value; }); }},
      {"value-after-last-step", "a non-zero value after the last step", v_last,
       [](Attempt& a) { set_values(a, [&](const Sample&) { return a.horizon; }); },
       [](const Attempt& a) { return steps_left(a) == 1; }},
      {"value-after-the-end", "a value after the end: V of the next state, though the move was terminated", v_end,
       [](Attempt& a) { set_values(a, [](const Sample& s) { return s.after_end.value_or(s.value); }); }},
      {"sampled-rewards", R"(sampled rewards of 0 or 1 in place of their mean (log them as "rewards"))", reward,
       [](Attempt& a) { a.draws_rewards = true; },
       [](const Attempt& a) {
         return !a.in->saw_rewards && a.in->reward > 0 && a.in->reward < 1 && a.in->visits() <= most_rewards_drawn;
       }},
      {"mean-rewards", "the model's mean reward in place of those observed", reward,
       [](Attempt& a) {
         for (Sample& sample : a.samples) sample.reward = a.in->reward;
       },
       [](const Attempt& a) { return a.in->saw_rewards; }},
      {"q-starts-at-zero", "Q that starts at 0", q_start, [](Attempt& a) { a.q = 0; }, is_first_update},
      {"q-capped", "Q capped at H", q_cap, [](Attempt& a) { a.cap = a.horizon; }},
      {"q-capped-at-steps-left", "Q capped at H - h + 1", q_cap, [](Attempt& a) { a.cap = steps_left(a); }},
      {"mean-of-means", "the mean of the agents' means, in place of the mean over their visits", grouping,
       [](Attempt& a) { a.grouping = mean_of_means; }},
      {"case-1-pooled", "the pooled update of Case 2 below i0", grouping, [](Attempt& a) { a.grouping = pooled; }},
      {"case-2-by-agent", "the agent-by-agent update of Case 1 from i0 on", grouping,
       [](Attempt& a) { a.grouping = each_agent; }},
      {"agents-reversed", "agents taken in reverse order", order, [](Attempt& a) { std::ranges::reverse(a.samples); }},
      {"case-1-from-old-q", "each step of Case 1 started from the old Q", chain,
       [](Attempt& a) { a.feeds_forward = false; }},
      {"no-bonus", "no bonus", bonus, [](Attempt& a) { set_scale(a, 0); }},
      {"bonus-without-h", "a simplified bonus, c sqrt(iota / t)", bonus,
       [](Attempt& a) { set_scale(a, a.c * std::sqrt(a.iota)); }, has_paper_bonus},
      {"bonus-h", "a simplified bonus, c sqrt(H iota / t)", bonus,
       [](Attempt& a) { set_scale(a, a.c * std::sqrt(a.horizon * a.iota)); }, has_paper_bonus},
      {"bonus-h-squared", "a simplified bonus, c H sqrt(iota / t)", bonus,
       [](Attempt& a) { set_scale(a, a.c * a.horizon * std::sqrt(a.iota)); }, has_paper_bonus},
      {"last-bonus-for-all", "a simplified bonus, b_t of the round's last visit for all", bonus,
       [](Attempt& a) { a.bonus = [last = hoeffding_scale(a) / std::sqrt(visits_after(a))](double) { return last; }; },
       has_hoeffding_bonus},
      {"beta-not-halved", "beta-tilde in place of half of it", bonus, [](Attempt& a) { a.added_bonus *= 2; },
       has_bernstein_bonus},
      {"hoeffding-bonus", "Hoeffding's bonus", bonus, [](Attempt& a) { set_scale(a, hoeffding_scale(a)); },
       has_bernstein_bonus},
      {"second-branch-only", "only the second branch of (17)", bonus, [](Attempt& a) { set_variance(a, 1e300); },
       has_bernstein_bonus},
      {"variance-zero", "a variance of 0, as the printed definition of W gives", bonus,
       [](Attempt& a) { set_variance(a, 0); }, has_bernstein_bonus},
      {"variance-unbiased", "a variance with divisor N - 1", bonus,
       [](Attempt& a) { set_variance(a, a.in->after.variance * (1 + 1 / std::max(1.0, visits_after(a) - 1))); },
       has_bernstein_bonus},
      {"variance-stale", "the variance from before the round", bonus,
       [](Attempt& a) { set_variance(a, a.in->before.variance); }, has_bernstein_bonus},
  };
  return table;
}

}  // namespace fedq::oracle
