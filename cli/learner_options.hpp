#pragma once

#include "arguments.hpp"
#include "fedq/report/json.hpp"

namespace fedq::cli {

/// The learner's options that were given, without their dashes.
reports::Given learner_options(const Arguments& arguments);

/// None if it is Robust Fed-Q, or is not given.
std::optional<Algorithm> read_algorithm(const Arguments& arguments);

/// What `check` and `simulate` both take.
claims::Overrides read_overrides(const Arguments& arguments);

/// Refuses an algorithm or an option that is for the other kind of model.
void require_options_for(const Mdp& mdp, const Arguments& arguments);

/// Refuses a run that would take an hour or more, unless it was asked for. `remedy` names the options that would help.
void require_affordable(double seconds, std::string_view remedy, const Arguments& arguments);

}  // namespace fedq::cli
