#include "replay.hpp"

#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <filesystem>

#include "learner_options.hpp"

namespace fedq::cli {
namespace {

using claims::Method;

std::string shell_word(const std::string& text) { return "'" + boost::replace_all_copy(text, "'", R"('\'')") + "'"; }

/// A name as it is, unless a shell would read more into it.
std::string plain_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '.' || c == '_' || c == '/';
  };
  return !text.empty() && std::ranges::all_of(text, is_plain) ? text : shell_word(text);
}

/// A program's words may name files, so it is run from the folder that it ran in.
std::string with_program(std::string command, const Arguments& check) {
  if (check.program.empty()) return command;
  if (const auto timeout = check.text(option::timeout)) command += " --timeout " + plain_word(*timeout);
  command += " --";
  for (const std::string& word : check.program) command += " " + plain_word(word);
  return fmt::format("(cd {} && {})", shell_word(std::filesystem::current_path()), command);
}

std::string numbers_option(Method method) {
  constexpr std::array options{"--numbers double", "--numbers exact", "--sampler exhaustive"};
  return options.at(static_cast<std::size_t>(method));
}

std::string options_of(const claims::Case& on) {
  const Settings& settings = on.settings;
  std::string options =
      fmt::format("--algorithm {} --agents {} --episodes {} --delta {}", plain_word(settings.algorithm->name),
                  settings.agents, settings.episodes, to_text(settings.delta));
  if (settings.c) options += " --c " + to_text(*settings.c);
  if (settings.iota) options += " --iota " + to_text(*settings.iota);
  for (const auto& [name, value] : settings.own) options += fmt::format(" --{} {}", name, value_text(value));
  if (on.starts == claims::StartRule::adversarial) options += " --starts adversarial";
  if (!on.speeds.empty()) options += fmt::format(" --speeds {}", fmt::join(on.speeds, ","));
  return options + " " + numbers_option(on.method);
}

std::string options_of(const claims::RobustCase& on) {
  const robust::Settings& settings = on.settings;
  const bool mean = settings.aggregator == robust::Aggregator::mean;
  return fmt::format("--agents {} --byzantine {} --attack {} --attack-size {} --samples {} {} --c1 {} --delta {} {}",
                     settings.agents, settings.byzantine, settings.attack.name(), to_text(settings.attack.size),
                     settings.samples,
                     mean ? "--aggregator mean" : fmt::format("--buckets {}", resolve(on.mdp, settings).buckets),
                     to_text(settings.c1), to_text(settings.delta), numbers_option(on.method));
}

/// No option gives the settings of this built-in case, so it is named, with the changes that the user made to it.
std::string options_by_name(const claims::RobustCase& on, const Arguments& check) {
  std::string options = "--case " + shell_word(on.name);
  for (const auto& [name, value] : learner_options(check)) {
    if (!name.starts_with("path")) options += fmt::format(" --{} {}", name, shell_word(value));
  }
  return options;
}

std::string on_trace(const std::string& start, const claims::Witness& witness, const Arguments& check) {
  const auto* on = witness.on ? witness.on->get<claims::RecordedCase>() : nullptr;
  const std::string trace = on != nullptr && !on->files.empty()
                                ? on->files.at(witness.failing_path.value_or(witness.only_path.value_or(0)))
                                : check.text(option::trace).value();
  if (!std::filesystem::is_regular_file(trace)) return "";
  return fmt::format("{} --trace {} --tolerance {}", start, shell_word(std::filesystem::absolute(trace)),
                     shell_word(check.text(option::tolerance).value_or("1e-9")));
}

}  // namespace

std::string replay_command(const claims::Claim& claim, const claims::Witness& witness, const Arguments& check) {
  const std::string start = "fedq check " + claim.id + (check.has(option::waive) ? " --waive" : "");
  if (witness.point) return fmt::format("{} --at {}", start, describe(*claim.on_points(), *witness.point));
  if (!witness.on || witness.on->get<claims::RecordedCase>() != nullptr) return on_trace(start, witness, check);
  const auto with_paths = [&](const auto& on, const std::string& command) {
    if (witness.only_path) return fmt::format("{} --seed {} --path {}", command, witness.seed, *witness.only_path);
    return on.method == Method::exhaustive ? command
                                           : fmt::format("{} --seed {} --paths {}", command, witness.seed, on.paths);
  };
  const auto with_model = [&](const auto& on) {
    return with_paths(on, fmt::format("echo {} | {} --mdp - {}", shell_word(witness.model), start, options_of(on)));
  };
  if (const auto* episodic = witness.on->get<claims::Case>()) return with_program(with_model(*episodic), check);
  const auto& robust = *witness.on->get<claims::RobustCase>();
  return robust.settings.is_hand_made() ? with_paths(robust, start + " " + options_by_name(robust, check))
                                        : with_model(robust);
}

}  // namespace fedq::cli
