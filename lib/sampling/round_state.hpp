#pragma once

#include <algorithm>

#include "fedq/sampling/sampler.hpp"

namespace fedq {

/// Given an agent, returns what keeps each of its steps.
template <class T>
concept MoveKeeper = std::invocable<std::invoke_result_t<T, std::size_t>, const Kernel::Step&>;

/// A round in progress, as the step and leap samplers both keep it.
class RoundState {
 public:
  RoundState(const Kernel& kernel, int agents, Random random)
      : kernel(kernel),
        shape(kernel.model().shape),
        agents(checked_agents(agents, shape.cells())),
        random(random),
        counts(agents),
        visits_(static_cast<std::size_t>(agents) * shape.cells()),
        steps_(static_cast<std::size_t>(std::min(agents, most_abreast)) * shape.horizon) {}

  void begin(const Policy& new_policy, std::span<const Count> new_limits) {
    limits = checked_limits(new_limits, shape.cells(), agents);
    if (std::ssize(new_policy) != shape.cells()) validate(new_policy, shape);
    policy = new_policy;
    if (8 * std::ssize(counts.front()) >= shape.cells()) {
      std::ranges::fill(visits_, 0);
    } else {
      for (int agent = 0; agent < agents; ++agent) {
        for (const Move& move : counts[agent]) visits(agent)[move.from] = 0;
      }
    }
    for (Moves& moves : counts) moves.clear();
  }

  Count* visits(int agent) { return &visits_[static_cast<std::size_t>(agent) * shape.cells()]; }
  [[nodiscard]] Kernel::Row row(int cell) const { return kernel.row(shape.triple(cell, policy[cell])); }

  /// Keeps moves by listing them in `counts`.
  auto lister() {
    return [all = counts.data()](std::size_t agent) {
      return [&moves = all[agent]](const Kernel::Step& step) { moves.emplace_back(step.from, step.to, 1); };
    };
  }

  /// One episode for each agent from `first` to before `end`. They begin in `starts`, by agent, or if that is empty by
  /// the start law. Returns whether one reached a limit.
  bool play_episodes(int first, int end, std::span<const int> starts, MoveKeeper auto keep) {
    bool reached = false;
    for (; first < end; first += most_abreast)
      reached |= play_abreast(first, std::min(end, first + most_abreast), starts, keep);
    return reached;
  }

  const Kernel& kernel;
  const Shape shape;
  const int agents;
  Random random;
  std::span<const int> policy;
  VisitLimits limits;
  Counts counts;

 private:
  static constexpr int most_abreast = 32;

  /// Not inlined, so that its loop has the registers to itself.
  [[gnu::noinline]] bool play_abreast(std::size_t first, std::size_t end, std::span<const int> starts,
                                      MoveKeeper auto keep) {
    const std::size_t horizon = shape.horizon;
    const std::size_t cells = shape.cells();
    const std::span steps = std::span(steps_).first((end - first) * horizon);
    kernel.walk(policy, starts.empty() ? starts : starts.subspan(first), steps, random);
    const std::size_t limit_stride = limits.table.size() == cells ? 0 : cells;
    Count* visited = &visits_[first * cells];
    const Count* limit = &limits.table[first * limit_stride];
    const Kernel::Step* step = steps.data();
    Count least_slack = 1;
    for (std::size_t agent = first; agent < end; ++agent, visited += cells, limit += limit_stride) {
      const auto keep_step = keep(agent);
      for (const Kernel::Step* const last = step + horizon; step != last; ++step) {
        least_slack = std::min(least_slack, limit[step->from] - ++visited[step->from]);
        keep_step(*step);
      }
    }
    return least_slack <= 0;
  }

  std::vector<Count> visits_;
  std::vector<Kernel::Step> steps_;
};

}  // namespace fedq
