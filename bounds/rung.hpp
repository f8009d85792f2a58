#pragma once

#include "fedq/claims/case.hpp"

namespace fedq::claims {

/// A rung at Theorem 3.1's delta = 1 / T_1. A model without noise has only one path.
inline Case rung(EpisodicMdp mdp, Settings settings) {
  constexpr Count paths_with_noise = 6;
  settings.delta = 1 / resolve(mdp.shape, settings).t1();
  const Count paths = is_deterministic(mdp) ? 1 : paths_with_noise;
  return {.mdp = std::move(mdp), .settings = std::move(settings), .paths = paths, .most_rounds = 150'000};
}

}  // namespace fedq::claims
