#include "learner_options.hpp"

#include "program.hpp"

namespace fedq::cli {
namespace {

/// Whether an algorithm that `--algorithm` names has the parameter of this option.
bool is_parameter(const Option& which, const Arguments& arguments) {
  return std::ranges::any_of(split_list(arguments.text(option::algorithm).value_or("")), [&](const std::string& name) {
    const auto algorithm = find_algorithm(name);
    return algorithm && (*algorithm)->has(which.name.substr(2));
  });
}

}  // namespace

reports::Given learner_options(const Arguments& arguments) {
  reports::Given given;
  for (const auto& [name, value] : arguments.options) {
    for (const Options some : {option::of_all_runs, option::of_episodic_runs, option::of_robust_runs}) {
      if (std::ranges::count(some, name, &Option::name) > 0) given.emplace_back(name.substr(2), value);
    }
  }
  return given;
}

std::optional<Algorithm> read_algorithm(const Arguments& arguments) {
  if (!arguments.program.empty()) return program_of(arguments);
  std::vector<std::string_view> names = algorithm_names();
  names.push_back(trace::robust_algorithm);
  const auto index = arguments.choice(option::algorithm, names);
  return index ? find_algorithm(names[*index]) : std::nullopt;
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
  if (a.command != "sweep") overrides.algorithm = read_algorithm(a);  // a sweep has a list of them
  if (is_parameter(option::attack, a)) {
    overrides.attack = a.text(option::attack);
  } else if (const auto index = a.choice(option::attack, robust::attack_names)) {
    overrides.attack = robust::attack_names.at(*index);
  }
  for (const Fraction& own : {option::n0, option::alpha}) {
    if (const auto value = a.get(own)) overrides.own.emplace(own.name.substr(2), *value);
  }
  if (const auto index = a.get(option::aggregator)) {
    overrides.aggregator = static_cast<robust::Aggregator::BuiltIn>(*index);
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
  if (!is_episodic && !arguments.program.empty()) refuse("a program needs an episodic model; give --horizon H");
  for (const std::string& algorithm : split_list(arguments.text(option::algorithm).value_or(""))) {
    if (algorithm.empty() || (algorithm == trace::robust_algorithm) != is_episodic) continue;
    refuse("{} needs {}", algorithm,
           is_episodic ? "a discounted model; give --discount G" : "an episodic model; give --horizon H");
  }
  if (is_episodic) {
    for (const Option& each : option::of_robust_runs) {
      const bool is_shared = Algorithm(Algorithm::byzan_ucbvi)->has(each.name.substr(2));
      if (!is_parameter(each, arguments))
        arguments.forbid({each}, is_shared ? "to this algorithm; it is for robust-fed-q and byzan-ucbvi"
                                           : "to an episodic model; it is for robust-fed-q");
    }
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
