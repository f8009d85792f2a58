#include <fmt/ranges.h>

#include <filesystem>

#include "fedq/request/check.hpp"
#include "learner.hpp"

namespace fedq::request {
namespace {

using claims::Method;

class ReplayWriter {
 public:
  ReplayWriter(const claims::Claim& claim, const claims::Witness& witness, const Request& check)
      : replay{.claim = claim.id}, witness_(witness), check_(check) {
    if (check.settings.has(setting::waive)) add(setting::waive, "");
  }

  void add(const Setting& which, const auto& value) { replay.settings.emplace_back(which.name, fmt::to_string(value)); }

  void add_case(const claims::Case& on) {
    const fedq::Settings& settings = on.settings;
    add_model();
    add(setting::algorithm, settings.algorithm->name);
    add(setting::agents, settings.agents);
    add(setting::episodes, settings.episodes);
    add(setting::delta, to_text(settings.delta));
    if (settings.c) add(setting::c, to_text(*settings.c));
    if (settings.iota) add(setting::iota, to_text(*settings.iota));
    for (const auto& [name, value] : settings.own) add({name}, value_text(value));
    if (on.starts == claims::StartRule::adversarial) add(setting::starts, "adversarial");
    if (!on.speeds.empty()) add(setting::speeds, fmt::join(on.speeds, ","));
    add_method(on.method);
    add_paths(on);
    if (const auto timeout = check_.settings.text(setting::timeout)) add(setting::timeout, *timeout);
    replay.runs_the_learner = check_.has_own_learner();
  }

  void add_case(const claims::RobustCase& on) {
    const robust::Settings& settings = on.settings;
    if (settings.is_hand_made()) return add_by_name(on);
    add_model();
    add(setting::agents, settings.agents);
    add(setting::byzantine, settings.byzantine);
    if (!check_.attack) {
      add(setting::attack, settings.attack.name());
      add(setting::attack_size, to_text(settings.attack.size));
    }
    add(setting::samples, settings.samples);
    if (settings.aggregator == robust::Aggregator::mean) {
      add(setting::aggregator, "mean");
    } else {
      add(setting::buckets, resolve(on.mdp, settings).buckets);
    }
    add(setting::c1, to_text(settings.c1));
    add(setting::delta, to_text(settings.delta));
    add_method(on.method);
    add_paths(on);
  }

  /// False if the trace is not a file.
  bool add_trace() {
    const auto* on = witness_.on ? witness_.on->get<claims::RecordedCase>() : nullptr;
    const std::string trace = on != nullptr && !on->files.empty()
                                  ? on->files.at(witness_.failing_path.value_or(witness_.only_path.value_or(0)))
                                  : check_.settings.traces.at(0);
    if (!std::filesystem::is_regular_file(trace)) return false;
    add_as_written(setting::trace, std::filesystem::absolute(trace));
    add_as_written(setting::tolerance, check_.settings.text(setting::tolerance).value_or("1e-9"));
    return true;
  }

  Replay replay;

 private:
  void add_as_written(const Setting& which, const std::string& value) {
    add(which, value);
    replay.as_written.emplace_back(which.name);
  }

  void add_model() {
    replay.model = witness_.model;
    add(setting::mdp, "-");
  }

  void add_method(Method method) {
    if (method == Method::exhaustive) return add(setting::sampler, "exhaustive");
    add(setting::numbers, setting::numbers.choices.at(static_cast<std::size_t>(method)));
  }

  void add_paths(const auto& on) {
    if (!witness_.only_path && on.method == Method::exhaustive) return;
    add(setting::seed, witness_.seed);
    add(witness_.only_path ? setting::path : setting::paths, witness_.only_path.value_or(on.paths));
  }

  /// No setting gives those of this built-in case, so it is named, with the changes that the user made to it.
  void add_by_name(const claims::RobustCase& on) {
    add_as_written(setting::case_name, on.name);
    for (auto [name, value] : learner_settings(check_.settings)) {
      std::ranges::replace(name, '-', '_');
      if (!name.starts_with("path")) add_as_written({name}, value);
    }
    add_paths(on);
  }

  const claims::Witness& witness_;
  const Request& check_;
};

}  // namespace

std::optional<Replay> replay_of(const claims::Claim& claim, const claims::Witness& witness, const Request& check) {
  ReplayWriter writer(claim, witness, check);
  if (witness.point) {
    writer.add(setting::at, describe(*claim.on_points(), *witness.point));
  } else if (!witness.on || witness.on->get<claims::RecordedCase>() != nullptr) {
    if (!writer.add_trace()) return std::nullopt;
  } else if (const auto* episodic = witness.on->get<claims::Case>()) {
    writer.add_case(*episodic);
  } else {
    writer.add_case(*witness.on->get<claims::RobustCase>());
  }
  return writer.replay;
}

}  // namespace fedq::request
