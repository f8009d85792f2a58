#include "slips.hpp"

namespace fedq::oracle {
namespace {

using Sample = UpdateInputs::Sample;

constexpr Count most_rewards_drawn = 10;  // every outcome is tried, and too many would fit any value

bool is_in_case_1(const Parameters& p, const UpdateInputs& in) { return in.before.visits < p.i0() && in.visits() > 1; }
bool is_in_case_2(const Parameters& p, const UpdateInputs& in) { return in.before.visits >= p.i0() && p.agents > 1; }

Count wrapped_at_16_bits(Count n) { return static_cast<std::uint16_t>(n); }
Count stalled_at_24_bits(Count n) { return std::min(n, Count{1} << std::numeric_limits<float>::digits); }
Count wrapped_at_32_bits(Count n) { return static_cast<std::int32_t>(n); }
Count counted_from_one(Count n) { return n + 1; }

/// A learner that holds `held(N)` for N.
template <Count (*held)(Count)>
Slip miscount(std::string_view id, std::string_view name, std::string_view remedy) {
  return {.id = id,
          .name = name,
          .remedy = remedy,
          .part = Slip::Part::count,
          .update = [](Attempt& a) { a.shift = held(a.in->before.visits) - a.in->before.visits; },
          .bites = [](const Parameters&, const UpdateInputs& in) { return held(in.before.visits) != in.before.visits; },
          .limit = [](const LimitInputs& in) { return held(in.visits) / (in.agents * in.span); }};
}

Slip in_value(std::string_view id, std::string_view name, std::string_view remedy, unsigned algorithms, Slip::Part part,
              double (*value)(const ValueInputs&)) {
  return {.id = id, .name = name, .remedy = remedy, .algorithms = algorithms, .part = part, .value = value};
}

Slip in_start(std::string_view id, std::string_view name, std::string_view remedy, double (*start)(double)) {
  return {.id = id, .name = name, .remedy = remedy, .start = start};
}

void swap_cases(Attempt& a) {
  using enum Attempt::Grouping;
  a.grouping = a.grouping == pooled ? each_agent : pooled;
}

}  // namespace

std::vector<Slip> update_slips() {
  using enum Slip::Part;
  using namespace among;
  constexpr std::string_view real_rewards = "use an environment with random rewards and terminated moves";
  return {
      {"eta-swapped", "eta and 1 - eta swapped", remedy::longer, q_learners, swap,
       [](Attempt& a) { a.swaps_rate = true; }},
      miscount<counted_from_one>("counts-from-one", "visit counts that start at 1", remedy::longer),
      miscount<wrapped_at_16_bits>("counts-16-bits", "visit counts that wrap round at 2^16",
                                   "update a triple that has over 2^16 visits"),
      miscount<stalled_at_24_bits>("counts-float32", "visit counts that stall at 2^24, as a float32 does",
                                   "update a triple that has over 2^24 visits"),
      miscount<wrapped_at_32_bits>("counts-32-bits", "visit counts that turn negative at 2^31",
                                   "update a triple that has over 2^31 visits"),
      {"rate-one-over-t", "the learning rate 1 / t", remedy::longer, q_learners, rate,
       [](Attempt& a) { a.has_plain_rate = true; }},
      in_value("v-capped-at-steps-left", "V capped at H - h + 1", remedy::steps, q_learners, v_cap,
               [](const ValueInputs& in) { return std::min(in.value, in.steps_left); }),
      in_value("v-uncapped", "V not capped at H", remedy::large_bonus, q_learners, v_cap,
               [](const ValueInputs& in) { return in.greatest_q; }),
      in_value("v-stale", "V from before the update", remedy::steps, q_learners | rivals, v_cap,
               [](const ValueInputs& in) { return in.earlier; }),
      in_value("v-of-played-action", "V from the action played, and not the greatest Q over all actions",
               remedy::actions, q_learners | rivals, v_cap,
               [](const ValueInputs& in) { return std::min(in.value, in.played_q); }),
      in_value("v-starts-at-zero", R"(V that starts at 0 (the first line can declare "v0"))", remedy::steps, q_learners,
               v_start, [](const ValueInputs& in) { return in.is_unvisited ? 0 : in.value; }),
      {"value-after-last-step", "a non-zero value after the last step", remedy::longer, q_learners, v_last,
       [](Attempt& a) {
         for (Sample& sample : a.samples) sample.value = a.horizon;
       },
       [](const Parameters& p, const UpdateInputs& in) { return in.step + 1 == p.shape.horizon; }},
      {"value-after-the-end", "a value after the end: V of the next state, though the move was terminated",
       real_rewards, q_learners, v_end,
       [](Attempt& a) {
         for (Sample& sample : a.samples) sample.value = sample.after_end.value_or(sample.value);
       },
       nullptr, Slip::Needs::observed_rewards},
      {"sampled-rewards", R"(sampled rewards of 0 or 1 in place of their mean (log them as "rewards"))",
       "use rewards between 0 and 1, and have a round visit some triple at most 10 times", q_learners, reward,
       [](Attempt& a) { a.draws_rewards = true; },
       [](const Parameters&, const UpdateInputs& in) {
         return in.reward > 0 && in.reward < 1 && in.visits() <= most_rewards_drawn;
       },
       Slip::Needs::model_rewards},
      {"mean-rewards", "the model's mean reward in place of those observed", real_rewards, q_learners, reward,
       [](Attempt& a) {
         for (Sample& sample : a.samples) sample.reward = a.in->reward;
       },
       nullptr, Slip::Needs::observed_rewards},
      {.id = "q-starts-at-zero",
       .name = "Q that starts at 0",
       .remedy = remedy::actions,
       .part = q_start,
       .update = [](Attempt& a) { a.q = 0; },
       .bites = [](const Parameters&, const UpdateInputs& in) { return in.before.visits == 0; },
       .start = [](double) { return 0.0; }},
      in_start("q-starts-at-steps-left", "Q that starts at H - h + 1", "use H and A above 1",
               [](double steps_left) { return steps_left; }),
      {"q-capped", "Q capped at H", remedy::large_bonus, q_learners, q_cap, [](Attempt& a) { a.cap = a.horizon; }},
      {"q-capped-at-steps-left", "Q capped at H - h + 1", remedy::large_bonus, q_learners, q_cap,
       [](Attempt& a) { a.cap = a.horizon - a.in->step; }},
      {"mean-of-means", "the mean of the agents' means, in place of the mean over their visits", remedy::case_2,
       federated, grouping, [](Attempt& a) { a.grouping = Attempt::Grouping::mean_of_means; }, is_in_case_2},
      {"case-1-pooled", "the pooled update of Case 2 below i0", remedy::case_1, federated, grouping, swap_cases,
       is_in_case_1},
      {"case-2-by-agent", "the agent-by-agent update of Case 1 from i0 on", remedy::case_2, federated, grouping,
       swap_cases, is_in_case_2},
      {"case-2-late", "Case 2 only past i0, and not at it", remedy::case_2, federated, grouping, swap_cases,
       [](const Parameters& p, const UpdateInputs& in) { return in.before.visits == p.i0(); }},
      {"s-for-m-in-i0", "S in place of M in i0", remedy::letters, federated, grouping, swap_cases,
       [](const Parameters& p, const UpdateInputs& in) {
         return (in.before.visits < p.i0()) != (in.before.visits < 2 * p.span() * p.shape.states);
       }},
      {"agents-reversed", "agents taken in reverse order", remedy::case_1, federated, order,
       [](Attempt& a) { std::ranges::reverse(a.samples); }, is_in_case_1},
      {"agents-sorted-as-text", "agents sorted as text, so that 10 comes before 2", remedy::many_agents, federated,
       order,
       [](Attempt& a) {
         std::multimap<std::string, Sample> by_name;  // which keeps each agent's order
         for (const Sample& sample : a.samples) by_name.emplace(std::to_string(sample.agent), sample);
         std::ranges::transform(by_name, a.samples.begin(), [](const auto& named) { return named.second; });
       },
       [](const Parameters& p, const UpdateInputs& in) { return p.agents > 10 && is_in_case_1(p, in); }},
      {"last-agent-ignored", "a server that leaves out the last agent's reports", remedy::longer, federated, order,
       [](Attempt& a) {
         std::erase_if(a.samples, [&](const Sample& s) { return s.agent + 1 == a.tuning->parameters->agents; });
       }},
      {"case-1-from-old-q", "each step of Case 1 started from the old Q", remedy::case_1, federated, chain,
       [](Attempt& a) { a.feeds_forward = false; }, is_in_case_1},
  };
}

}  // namespace fedq::oracle
