#pragma once

#include "fedq/catalogue/constants.hpp"
#include "fedq/episodic/round_ends.hpp"

namespace fedq::claims {

/// The types of Section 5.2 for one model and tuning, as `RoundEnds` takes them. Threads may call it together.
TriggerType trigger_types(const EpisodicMdp& mdp, const Parameters& parameters);

inline constexpr std::string_view unseen_triggers = "its rounds do not end by (4), so its triggers cannot be seen";

/// One round can have triggers of several types.
struct TriggerTypes {
  explicit TriggerTypes(const Path& path) { add(path); }
  void add(const Path& path);

  struct Trigger {
    int block;
    int type;
  };
  std::vector<Trigger> all;                    // of this window
  std::array<std::map<int, Count>, 5> counts;  // so far, by type and triple
  Truth is_resolved = Truth::yes;
  bool are_seen = true;  // if not, the rounds end by another rule than (4), and nothing says which triple ended them
};

}  // namespace fedq::claims
