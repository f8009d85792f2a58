#pragma once

#include "fedq/catalogue/constants.hpp"
#include "fedq/episodic/round_ends.hpp"

namespace fedq::claims {

/// The types of Section 5.2 for one model and tuning, as `RoundEnds` takes them. Threads may call it together.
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
