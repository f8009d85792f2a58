#pragma once

#include "fedq/core/progress.hpp"
#include "fedq/sampling/sampler.hpp"

namespace fedq {

/// A round in progress, as the step and leap samplers both keep it.
class RoundState {
 public:
  RoundState(const Kernel& kernel, int agents, Random random)
      : kernel(kernel),
        shape(kernel.model().shape),
        agents(checked_agents(agents, shape.cells())),
        random(random),
        counts(agents),
        visits_(static_cast<std::size_t>(agents) * shape.cells()) {}

  void begin(const Policy& new_policy, std::span<const Count> new_limits) {
    limits = checked_limits(new_limits, shape.cells(), agents);
    if (std::ssize(new_policy) != shape.cells()) validate(new_policy, shape);
    policy = new_policy;
    for (int agent = 0; agent < agents; ++agent) {
      Count* visited = visits(agent);
      for (const Move& move : counts[agent]) visited[move.from] = 0;
      counts[agent].clear();
    }
  }

  Count* visits(int agent) { return &visits_[static_cast<std::size_t>(agent) * shape.cells()]; }
  [[nodiscard]] Kernel::Row row(int cell) const { return kernel.row(shape.triple(cell, policy[cell])); }
  int random_start() { return kernel.draw(kernel.start(), random); }

  /// Returns whether the episode reached a limit.
  bool play_episode(int agent, int start) {
    Moves& moves = counts[agent];
    Count* visited = visits(agent);
    const int end = shape.cells();
    const Count* limit = limits.of(agent).data();
    Random local = random;  // stays in registers
    bool reached = false;
    for (int cell = start, next_step = shape.states; cell < end; next_step += shape.states) {
      reached |= ++visited[cell] >= limit[cell];
      const int next = next_step == end ? end : next_step + kernel.draw(row(cell), local);
      moves.emplace_back(std::exchange(cell, next), next, 1);
    }
    random = local;
    return reached;
  }

  /// One episode for each agent.
  bool play_in_step() {
    bool reached = false;
    for (int agent = 0; agent < agents; ++agent) reached |= play_episode(agent, random_start());
    return reached;
  }

  /// Keeps memory bounded in a long round.
  void merge_if_long() {
    if (counts.front().size() < merge_at_) return;
    throw_if_cancelled();
    for (Moves& moves : counts) merge_repeats(moves);
    merge_at_ = std::max(merge_at_, 4 * counts.front().size());
  }

  const Kernel& kernel;
  const Shape shape;
  const int agents;
  Random random;
  std::span<const int> policy;
  VisitLimits limits;
  Counts counts;

 private:
  std::vector<Count> visits_;
  std::size_t merge_at_ = 512;
};

}  // namespace fedq
