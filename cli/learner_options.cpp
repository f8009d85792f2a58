#include "learner_options.hpp"

namespace fedq::cli {

claims::Overrides read_overrides(const Arguments& a) {
  claims::Overrides overrides{.agents = a.small_count("--agents", 1, limits::agents),
                              .episodes = a.count("--episodes", 1, limits::episodes),
                              .c = a.number("--c"),
                              .iota = a.number("--iota"),
                              .delta = a.number("--delta"),
                              .paths = a.count("--paths", 1, limits::paths),
                              .samples = a.count("--samples", 1, limits::episodes),
                              .byzantine = a.small_count("--byzantine", 0, limits::agents),
                              .attack_size = a.number("--attack-size"),
                              .buckets = a.small_count("--buckets", 0, limits::agents),
                              .c1 = a.number("--c1")};
  std::vector<std::string_view> algorithms(algorithm_names.begin(), algorithm_names.end());
  algorithms.push_back(trace::robust_algorithm);
  if (const auto index = a.choice("--algorithm", algorithms)) overrides.algorithm = find_algorithm(algorithms[*index]);
  if (const auto index = a.choice("--attack", robust::attack_names)) overrides.attack = robust::attack_names.at(*index);
  if (const auto index = a.choice("--aggregator", std::array{"median-of-means"sv, "mean"sv})) {
    overrides.aggregator = static_cast<robust::Aggregator>(*index);
  }
  if (const auto index = a.choice("--numbers", std::array{"double"sv, "exact"sv}))
    overrides.method = static_cast<claims::Method>(*index);
  if (a.choice("--sampler", std::array{"leap"sv, "step"sv, "exhaustive"sv}) == 2) {
    if (overrides.method == claims::Method::sampled)
      refuse("the exhaustive sampler is always exact; leave out --numbers double");
    a.forbid({"--paths", "--starts", "--speeds", "--max-rounds", "--csv"}, "to the exhaustive sampler");
    overrides.method = claims::Method::exhaustive;
  }
  if (a.has("--path")) a.forbid({"--paths"}, "together with --path");
  return overrides;
}

void require_options_for(const Mdp& mdp, const Arguments& arguments) {
  const bool is_episodic = std::holds_alternative<EpisodicMdp>(mdp);
  const auto algorithm = arguments.text("--algorithm");
  if (algorithm && (*algorithm == trace::robust_algorithm) == is_episodic) {
    refuse("{} needs {}", *algorithm,
           is_episodic ? "a discounted model; give --discount G" : "an episodic model; give --horizon H");
  }
  if (is_episodic) {
    arguments.forbid(robust_options, "to an episodic model; it is for robust-fed-q");
  } else {
    arguments.forbid(episodic_options, "to robust-fed-q, which runs on a discounted model");
  }
}

void require_affordable(double seconds, std::string_view remedy, const Arguments& arguments) {
  if (seconds < 3600 || arguments.has("--allow-long")) return;
  refuse("this would take about {:.2g} hours of one core; {}, or give --allow-long to go ahead", seconds / 3600,
         remedy);
}

}  // namespace fedq::cli
