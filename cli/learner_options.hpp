#pragma once

#include "arguments.hpp"
#include "fedq/claims/case.hpp"

namespace fedq::cli {

using namespace std::string_view_literals;

inline constexpr std::array model_options{"--horizon"sv, "--discount"sv, "--initial"sv, "--rescale-rewards"sv};
inline constexpr std::array episodic_options{"--episodes"sv, "--c"sv,      "--iota"sv,      "--sampler"sv,
                                             "--starts"sv,   "--speeds"sv, "--max-rounds"sv};
inline constexpr std::array robust_options{"--samples"sv, "--byzantine"sv, "--attack"sv,    "--attack-size"sv,
                                           "--buckets"sv, "--c1"sv,        "--aggregator"sv};
inline constexpr std::array shared_options{"--algorithm"sv, "--agents"sv, "--delta"sv,
                                           "--numbers"sv,   "--paths"sv,  "--path"sv};

inline bool is_learner_option(std::string_view name) {
  const auto is_in = [&](const auto& names) { return std::ranges::count(names, name) > 0; };
  return is_in(shared_options) || is_in(episodic_options) || is_in(robust_options);
}

/// What `check` and `simulate` both take.
claims::Overrides read_overrides(const Arguments& arguments);

/// Refuses an algorithm or an option that is for the other kind of model.
void require_options_for(const Mdp& mdp, const Arguments& arguments);

/// Refuses a run that would take an hour or more, unless it was asked for. `remedy` names the options that would help.
void require_affordable(double seconds, std::string_view remedy, const Arguments& arguments);

}  // namespace fedq::cli
