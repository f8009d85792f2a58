#pragma once

#include "fedq/catalogue/constants.hpp"
#include "fedq/episodic/round_ends.hpp"

namespace fedq::claims {

/// (4), written apart from the learner's own.
inline Count threshold_of(const Path& path, const Block& block) {
  const Parameters& p = path.facts->parameters;
  return std::max<Count>(1, block.before / (Count{p.agents} * p.shape.horizon * (p.shape.horizon + 1)));
}

inline bool triggers(const Path& path, const Block& block) { return block.most >= threshold_of(path, block); }

/// The type, 1 to 4, of a trigger at N^k = `visits` (Section 5.2). Past i1 it is 0 without a gap or a G-MDP, since i2
/// is then not defined. None if the count is inside the enclosure of a boundary.
std::optional<int> trigger_type(const Facts& facts, const Constants& constants, int triple, Count visits);

/// The same for one model and tuning, as `RoundEnds` takes it. Threads may call it together.
TriggerType trigger_types(const EpisodicMdp& mdp, const Parameters& parameters);

/// One round can have triggers of several types.
struct TriggerTypes {
  explicit TriggerTypes(const Path& path);

  struct Trigger {
    int block;
    int type;
  };
  std::vector<Trigger> all;
  Truth is_resolved = Truth::yes;
};

}  // namespace fedq::claims
