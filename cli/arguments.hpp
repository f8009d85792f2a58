#pragma once

#include "fedq/request/request.hpp"

namespace fedq::cli {

namespace option = request::setting;

/// A command line, split but not yet read. An option is the setting of its name.
struct Arguments : request::Settings {
  std::string command;
  std::vector<std::string> words;

  /// With this program's wording. `progress` must outlive the call that is given it.
  [[nodiscard]] request::Request request(Progress progress = {}) const;
};

/// "--max-rounds" for max_rounds.
std::string option_name(std::string_view setting);

/// The library puts the name of a setting in backquotes. Here it is an option.
std::string with_options_named(std::string message);

/// The shell command of a replay, for a check that had this program.
std::string replay_command(const request::Replay& replay, const std::vector<std::string>& program);

}  // namespace fedq::cli
