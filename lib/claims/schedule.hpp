#pragma once

#include "fedq/claims/case.hpp"
#include "fedq/episodic/simulation.hpp"

/// The starts and speeds of an episodic case, as the samplers take them.
namespace fedq::claims {

inline bool is_stepped(const Case& of) { return of.starts != StartRule::random || !of.speeds.empty(); }
inline Sampling sampling_of(const Case& of) { return is_stepped(of) ? Sampling::step : Sampling::leap; }

/// One for each agent, or none.
std::vector<int> speeds_of(const Case& of);
Schedule schedule_of(const Case& of);

/// Each departure from random starts and synchronised agents, after `separator`.
std::string schedule_words(const Case& of, std::string_view separator);

}  // namespace fedq::claims
