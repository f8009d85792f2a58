#pragma once

#include "fedq/claims/claim.hpp"
#include "fedq/mdp/file.hpp"
#include "fedq/trace/writer.hpp"

namespace fedq::reports {

/// Each claim with its source, statement and conditions.
std::string to_list(const std::vector<claims::Claim>& claims, bool markdown = false);

/// Solves a model, and writes the solution as a table or, whole and exact, as JSON.
void write_solution(const LoadedMdp& loaded, bool json, const trace::Sink& write);

}  // namespace fedq::reports
