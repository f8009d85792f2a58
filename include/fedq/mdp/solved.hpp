#pragma once

#include "fedq/core/progress.hpp"
#include "fedq/mdp/solution.hpp"

namespace fedq {

/// All that `solve` says of a model.
struct SolvedModel {
  Solution solution;
  std::optional<OptimalSupport> support;  // of an episodic model with a start law
};

SolvedModel solve_whole(const Mdp& mdp, const Progress& progress = {});

}  // namespace fedq
