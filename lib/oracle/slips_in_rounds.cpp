#include "slips.hpp"

namespace fedq::oracle {
namespace {

Count floor_of_share(double share, Count visits) { return static_cast<Count>(share * static_cast<double>(visits)); }
double one_over(Count n) { return 1 / static_cast<double>(n); }

Slip in_limit(std::string_view id, std::string_view name, std::string_view remedy, unsigned algorithms,
              Count (*limit)(const LimitInputs&)) {
  return {.id = id, .name = name, .remedy = remedy, .algorithms = algorithms, .limit = limit};
}

Slip in_policy(std::string_view id, std::string_view name, std::string_view remedy,
               double (*merit)(const ActionInputs&)) {
  return {.id = id, .name = name, .remedy = remedy, .algorithms = among::q_learners | among::rivals, .merit = merit};
}

}  // namespace

std::vector<Slip> round_slips() {
  using namespace among;
  constexpr std::string_view exact_multiple =
      "land N on a multiple of M H (H + 1) that doubles round down, as M = 79 and H = 3 can";
  constexpr std::string_view higher_limits = "run until the limits are above 1, with several agents";
  return {
      in_limit("threshold-in-floats", "a threshold computed in floating point", exact_multiple, federated,
               [](const LimitInputs& in) {
                 return floor_of_share(one_over(in.span) / static_cast<double>(in.agents), in.visits);
               }),
      in_limit("threshold-by-reciprocal", "a threshold computed in floating point, from 1 / (M H (H + 1))",
               exact_multiple, federated,
               [](const LimitInputs& in) { return floor_of_share(one_over(in.span * in.agents), in.visits); }),
      in_limit("threshold-rounded-up", "a threshold rounded up", higher_limits, federated,
               [](const LimitInputs& in) { return (in.visits - 1) / (in.agents * in.span) + 1; }),
      in_limit("threshold-rounded", "a threshold rounded to the nearest", higher_limits, federated,
               [](const LimitInputs& in) { return (in.visits + in.agents * in.span / 2) / (in.agents * in.span); }),
      in_limit("threshold-without-m", "a threshold without the factor M", higher_limits, federated,
               [](const LimitInputs& in) { return in.visits / in.span; }),
      in_limit("s-for-m-in-threshold", "S in place of M in the threshold", remedy::letters, federated,
               [](const LimitInputs& in) { return in.visits / (in.states * in.span); }),
      in_limit("threshold-passed", "stopping only past the threshold", remedy::longer, federated | rivals,
               [](const LimitInputs& in) { return in.limit + 1; }),
      in_limit("round-every-episode", "a round after every episode", higher_limits, federated | rivals,
               [](const LimitInputs&) { return Count{1}; }),
      {.id = "policy-from-capped-q",
       .name = "a policy taken from Q capped at H",
       .remedy = "raise c until some Q passes H, with A above 1",
       .merit = [](const ActionInputs& in) { return std::min(in.q, in.horizon); },
       .prefers_least_visited = true},
      in_policy("policy-one-round-late", "a policy from the q of two lines before, and not of the line before",
                remedy::actions, [](const ActionInputs& in) { return in.earlier_q; }),
      in_policy("policy-least-q", "a policy that plays the least Q", remedy::actions,
                [](const ActionInputs& in) { return -in.q; }),
      in_policy("near-ties-rounded", "a policy from Q rounded to 6 decimals",
                "have an action lead a lower one by less than 1e-6, but by over two tolerances",
                [](const ActionInputs& in) { return std::rint(in.q * 1e6); }),
      {idle_agent, "an agent that never plays", "have every agent play, and use several", federated | rivals},
      {shared_stream, "an environment copied together with its random stream", remedy::sampled,
       federated | rivals | robust_fed_q},
      {kernel_transposed, "a kernel normalised along one axis and sampled along another", remedy::sampled,
       q_learners | rivals | robust_fed_q},
  };
}

}  // namespace fedq::oracle
