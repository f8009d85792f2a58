#pragma once

#include "fedq/request/request.hpp"

/// The settings of the learner, which `check`, `simulate` and `sweep` share.
namespace fedq::request {

/// The name that a setting has in results.
std::string shown_name(std::string_view name);

/// The learner's settings that were given.
reports::Given learner_settings(const Settings& settings);

/// The algorithm that has this name or label. None for Robust Fed-Q. A program starts no process until a run needs one.
std::optional<Algorithm> algorithm_named(const std::string& name, const Request& request);

/// A sweep has a list of algorithms, and reads them itself.
claims::Overrides read_overrides(const Request& request, bool with_algorithm = true);

/// Refuses an algorithm or a setting that is for the other kind of model.
void require_settings_for(const Mdp& mdp, const Request& request);

/// Without `allow_long`.
inline constexpr double most_seconds = 3600;
inline constexpr double most_bytes = 1e10;  // of a trace and a CSV

/// Refuses a check that would take an hour or more, unless it was asked for. `remedy` names the settings that would
/// help.
void require_affordable(double seconds, std::string_view remedy, const Settings& settings);

/// Adds what a reader should know of the results of a user's own learner, if there is one.
void note_learner(const Request& request, std::vector<std::string>& notes);
void note_learner(const Request& request, const claims::Report& report, std::vector<std::string>& notes);

/// Refuses a name that is neither in the table nor Robust Fed-Q's.
std::string_view known_algorithm(const std::string& name);

}  // namespace fedq::request
