#pragma once

#include <map>
#include <span>

#include "fedq/sampling/counts.hpp"

namespace fedq {

/// Every way that a round of synchronised agents can go, with its exact probability. Refuses a round with too many.
std::map<Counts, Rational> round_law(const EpisodicMdp& mdp, const Policy& policy, std::span<const Count> limits,
                                     int agents);

/// The refusal of a case that cannot be enumerated.
[[noreturn]] void refuse_not_tiny();

}  // namespace fedq
