#include "learner.hpp"

#include <fmt/ranges.h>

#include "fedq/episodic/own.hpp"

namespace fedq::request {
namespace {

/// Whether an algorithm that ``algorithm`` names has the parameter of this setting.
bool is_parameter(const Setting& which, const Settings& settings) {
  return std::ranges::any_of(split_list(settings.text(setting::algorithm).value_or("")), [&](const std::string& name) {
    const auto algorithm = find_algorithm(name);
    return algorithm && (*algorithm)->has(which.name);
  });
}

}  // namespace

std::string shown_name(std::string_view name) {
  std::string shown(name);
  std::ranges::replace(shown, '_', '-');
  return shown;
}

reports::Given learner_settings(const Settings& settings) {
  reports::Given given;
  for (const auto& [name, value] : settings.values) {
    for (const Group some : {setting::of_all_runs, setting::of_episodic_runs, setting::of_robust_runs}) {
      if (std::ranges::count(some, name, &Setting::name) > 0) given.emplace_back(shown_name(name), value);
    }
  }
  return given;
}

std::string_view known_algorithm(const std::string& name) {
  std::vector<std::string_view> names = algorithm_names();
  names.push_back(trace::robust_algorithm);
  Settings one;
  one.set(setting::algorithm, name);
  return names[one.choice(setting::algorithm, names).value_or(0)];
}

std::optional<Algorithm> algorithm_named(const std::string& name, const Request& request) {
  if (request.learner) return request.learner->labelled(name);
  if (request.has_own_learner()) return program_algorithm(name, command_of(request.settings));
  return find_algorithm(known_algorithm(name));
}

claims::Overrides read_overrides(const Request& request, bool with_algorithm) {
  const Settings& a = request.settings;
  claims::Overrides overrides{.agents = a.get(setting::agents),
                              .episodes = a.get(setting::episodes),
                              .c = a.get(setting::c),
                              .iota = a.get(setting::iota),
                              .delta = a.get(setting::delta),
                              .paths = a.get(setting::paths),
                              .samples = a.get(setting::samples),
                              .byzantine = a.get(setting::byzantine),
                              .attack_size = a.get(setting::attack_size),
                              .buckets = a.get(setting::buckets),
                              .c1 = a.get(setting::c1),
                              .speeds = a.get(setting::speeds)};
  if (const auto index = a.get(setting::starts)) overrides.starts = static_cast<claims::StartRule>(*index);
  if (const auto name = a.text(setting::algorithm); name && with_algorithm)
    overrides.algorithm = algorithm_named(*name, request);
  if (is_parameter(setting::attack, a)) {
    overrides.attack = a.text(setting::attack);
  } else if (const auto index = a.choice(setting::attack, robust::attack_names)) {
    overrides.attack = robust::attack_names.at(*index);
  }
  for (const Fraction& own : {setting::n0, setting::alpha}) {
    if (const auto value = a.get(own)) overrides.own.emplace(own.name, *value);
  }
  if (const auto index = a.get(setting::aggregator)) {
    overrides.aggregator = static_cast<robust::Aggregator::BuiltIn>(*index);
  }
  overrides.own_attack = request.attack;
  if (request.aggregator) overrides.aggregator = request.aggregator;
  if (const auto index = a.get(setting::numbers)) overrides.method = static_cast<claims::Method>(*index);
  if (a.get(setting::sampler) == 0 && (overrides.starts == claims::StartRule::adversarial || !overrides.speeds.empty()))
    refuse("adversarial starts and uneven agents need the step sampler; leave out `sampler` leap");
  if (a.get(setting::sampler) == 2) {
    if (overrides.method == claims::Method::sampled)
      refuse("the exhaustive sampler is always exact; leave out `numbers` double");
    a.forbid({setting::paths, setting::starts, setting::speeds, setting::max_rounds, setting::csv},
             "to the exhaustive sampler");
    overrides.method = claims::Method::exhaustive;
  }
  if (a.has(setting::path)) a.forbid({setting::paths}, "together with `path`");
  return overrides;
}

void require_settings_for(const Mdp& mdp, const Request& request) {
  const Settings& settings = request.settings;
  const bool is_episodic = std::holds_alternative<EpisodicMdp>(mdp);
  if (!is_episodic && request.has_own_learner())
    refuse("{} needs an episodic model; give `horizon` H", request.learner ? "a learner of your own" : "a program");
  if (is_episodic && (request.attack || request.aggregator))
    refuse("an {} of your own is for robust-fed-q, which needs a discounted model; give `discount` G",
           request.attack ? "attack" : "aggregator");
  for (const std::string& algorithm : split_list(settings.text(setting::algorithm).value_or(""))) {
    if (algorithm.empty() || (algorithm == trace::robust_algorithm) != is_episodic) continue;
    refuse("{} needs {}", algorithm,
           is_episodic ? "a discounted model; give `discount` G" : "an episodic model; give `horizon` H");
  }
  if (is_episodic) {
    for (const Setting& each : setting::of_robust_runs) {
      const bool is_shared = Algorithm(Algorithm::byzan_ucbvi)->has(each.name);
      if (!is_parameter(each, settings))
        settings.forbid({each}, is_shared ? "to this algorithm; it is for robust-fed-q and byzan-ucbvi"
                                          : "to an episodic model; it is for robust-fed-q");
    }
  } else {
    settings.forbid(setting::of_episodic_runs, "to robust-fed-q, which runs on a discounted model");
  }
}

void require_affordable(double seconds, std::string_view remedy, const Settings& settings) {
  if (seconds < most_seconds || settings.has(setting::allow_long)) return;
  refuse("this would take about {:.2g} hours of one core; {}, or give `allow_long` to go ahead", seconds / 3600,
         remedy);
}

void note_learner(const Request& request, std::vector<std::string>& notes) {
  if (!request.has_own_learner()) return;
  const std::string learner =
      request.learner ? request.learner->description
                      : fmt::format("the program {:?}", fmt::to_string(fmt::join(request.settings.program, " ")));
  notes.push_back(fmt::format("the learner is {}, and the algorithm is only its label", learner));
}

void note_learner(const Request& request, const claims::Report& report, std::vector<std::string>& notes) {
  note_learner(request, notes);
  std::map<std::string, double> tops;
  bool has_single_paths = false;
  for (const claims::Result& result : report.results) {
    for (const claims::Climb& climb : result.ladders) {
      double& top = tops[fmt::format("{} to {}", climb.ladder.name, climb.ladder.parameter)];
      top = std::max(top, climb.readings.back().value);
      has_single_paths |= climb.readings.back().paths == 1;
    }
  }
  if (!request.has_own_learner() || tops.empty()) return;
  std::vector<std::string> reached;
  reached.reserve(tops.size());
  for (const auto& [ladder, top] : tops) reached.push_back(fmt::format("{}={:g}", ladder, top));
  notes.push_back(fmt::format("within a program's budget, these ladders were climbed: {}", fmt::join(reached, ", ")));
  if (has_single_paths)
    notes.emplace_back(
        "a ladder on a deterministic model has one path, which is too few if the learner is itself random");
}

}  // namespace fedq::request
