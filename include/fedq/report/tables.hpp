#pragma once

#include "fedq/claims/claim.hpp"
#include "fedq/mdp/file.hpp"
#include "fedq/mdp/solved.hpp"
#include "fedq/trace/writer.hpp"

namespace fedq::reports {

/// Each claim with its source, statement and conditions.
std::string to_list(const std::vector<claims::Claim>& claims, bool markdown = false);

/// Writes the solution as a table or, whole and exact, as JSON.
void write_solution(const LoadedMdp& loaded, const SolvedModel& solved, bool json, const trace::Sink& write);

}  // namespace fedq::reports
