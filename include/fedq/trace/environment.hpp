#pragma once

#include "fedq/trace/record.hpp"

/// A model as a learner sees it that plays a real environment, and so knows of no added end state.
namespace fedq::trace {

Shape own_shape(const Tables<Rational>& mdp);

/// A terminated move goes to the state that the source names, or stays if it names none.
EpisodicMdp own_model(const EpisodicMdp& mdp);

/// Whether an observed reward is more than a rounding away from the model's.
bool is_other_reward(double seen, double model);

/// Whether the round has such a reward. `own` is the `own_model`.
bool has_other_rewards(const Round& round, const EpisodicMdp& own);

}  // namespace fedq::trace
