#include "learner_options.hpp"

namespace fedq::cli {

reports::Given learner_options(const Arguments& arguments) {
  reports::Given given;
  for (const auto& [name, value] : arguments.options) {
    for (const Options some : {option::of_all_runs, option::of_episodic_runs, option::of_robust_runs}) {
      if (std::ranges::count(some, name, &Option::name) > 0) given.emplace_back(name.substr(2), value);
    }
  }
  return given;
}

claims::Overrides read_overrides(const Arguments& a) {
  claims::Overrides overrides{.agents = a.get(option::agents),
                              .episodes = a.get(option::episodes),
                              .c = a.get(option::c),
                              .iota = a.get(option::iota),
                              .delta = a.get(option::delta),
                              .paths = a.get(option::paths),
                              .samples = a.get(option::samples),
                              .byzantine = a.get(option::byzantine),
                              .attack_size = a.get(option::attack_size),
                              .buckets = a.get(option::buckets),
                              .c1 = a.get(option::c1),
                              .speeds = a.get(option::speeds)};
  if (const auto index = a.get(option::starts)) overrides.starts = static_cast<claims::StartRule>(*index);
  std::vector<std::string_view> algorithms = algorithm_names();
  algorithms.push_back(trace::robust_algorithm);
  if (const auto index = a.choice(option::algorithm, algorithms))
    overrides.algorithm = find_algorithm(algorithms[*index]);
  if (const auto index = a.choice(option::attack, robust::attack_names))
    overrides.attack = robust::attack_names.at(*index);
  if (const auto index = a.get(option::aggregator)) {
    overrides.aggregator = static_cast<robust::Aggregator>(*index);
  }
  if (const auto index = a.get(option::numbers)) overrides.method = static_cast<claims::Method>(*index);
  if (a.get(option::sampler) == 0 && (overrides.starts == claims::StartRule::adversarial || !overrides.speeds.empty()))
    refuse("adversarial starts and uneven agents need the step sampler; leave out --sampler leap");
  if (a.get(option::sampler) == 2) {
    if (overrides.method == claims::Method::sampled)
      refuse("the exhaustive sampler is always exact; leave out --numbers double");
    a.forbid({option::paths, option::starts, option::speeds, option::max_rounds, option::csv},
             "to the exhaustive sampler");
    overrides.method = claims::Method::exhaustive;
  }
  if (a.has(option::path)) a.forbid({option::paths}, "together with --path");
  return overrides;
}

void require_options_for(const Mdp& mdp, const Arguments& arguments) {
  const bool is_episodic = std::holds_alternative<EpisodicMdp>(mdp);
  const auto algorithm = arguments.text(option::algorithm);
  if (algorithm && (*algorithm == trace::robust_algorithm) == is_episodic) {
    refuse("{} needs {}", *algorithm,
           is_episodic ? "a discounted model; give --discount G" : "an episodic model; give --horizon H");
  }
  if (is_episodic) {
    arguments.forbid(option::of_robust_runs, "to an episodic model; it is for robust-fed-q");
  } else {
    arguments.forbid(option::of_episodic_runs, "to robust-fed-q, which runs on a discounted model");
  }
}

void require_affordable(double seconds, std::string_view remedy, const Arguments& arguments) {
  if (seconds < 3600 || arguments.has(option::allow_long)) return;
  refuse("this would take about {:.2g} hours of one core; {}, or give --allow-long to go ahead", seconds / 3600,
         remedy);
}

}  // namespace fedq::cli
