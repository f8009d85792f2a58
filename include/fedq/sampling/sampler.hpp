#pragma once

#include <functional>
#include <memory>
#include <span>

#include "fedq/sampling/counts.hpp"
#include "fedq/sampling/kernel.hpp"

namespace fedq {

/// Plays rounds. A round ends with the episode in which some agent's visits to some cell reach that cell's limit.
class Sampler {
 public:
  Sampler() = default;
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  virtual ~Sampler() = default;

  /// The result lasts until the next call. The limits are by cell, or by agent and cell, and at least 1.
  virtual const Counts& play(const Policy& policy, std::span<const Count> limits) = 0;
};

/// Departures from synchronised agents with random starts.
struct Schedule {
  /// Picks the start state of each episode, which is numbered within its round and agent.
  std::function<int(const Policy& policy, int agent, Count episode)> adversary;
  /// If not empty, agent m plays speeds[m] episodes in its turn, and the first to reach a limit stops the rest.
  std::vector<int> speeds;

  [[nodiscard]] bool is_plain() const { return !adversary && speeds.empty(); }
};

/// One episode at a time: the definition. The kernel must outlive the sampler.
std::unique_ptr<Sampler> step_sampler(const Kernel& kernel, int agents, Random random, Schedule schedule = {});

/// The same law for a plain schedule, at a cost that hardly depends on the length of a round.
std::unique_ptr<Sampler> leap_sampler(const Kernel& kernel, int agents, Random random);

}  // namespace fedq
