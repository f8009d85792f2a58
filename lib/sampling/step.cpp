#include "fedq/core/error.hpp"
#include "fedq/core/progress.hpp"
#include "round_state.hpp"

namespace fedq {
namespace {

/// Counts each agent's moves in place, in a table with an entry for each slot of each row that the policy plays.
class MoveTable {
 public:
  explicit MoveTable(RoundState& round) : round_(round), first_(round.shape.cells() + 1) {}

  void begin() {
    for (int cell = 0; cell < round_.shape.cells(); ++cell)
      first_[cell + 1] = first_[cell] + (is_last(cell) ? 1 : 2 * round_.row(cell).width);
    table_.assign(round_.agents * first_.back(), 0);
  }

  auto keeper() {
    return [table = table_.data(), first = first_.data(), size = first_.back()](std::size_t agent) {
      return [own = table + agent * size, first](const Kernel::Step& step) { ++own[first[step.from] + step.slot]; };
    };
  }

  /// Appends the table to the round's moves.
  void list() {
    const Shape& shape = round_.shape;
    auto count = table_.begin();
    for (Moves& moves : round_.counts) {
      for (int cell = 0; cell < shape.cells(); ++cell) {
        const int next_step = shape.cell(cell / shape.states + 1, 0);
        for (std::size_t slot = 0; first_[cell] + slot < first_[cell + 1]; ++slot, ++count) {
          const int state = is_last(cell) ? 0 : round_.kernel.state(round_.row(cell), slot);
          if (*count > 0) moves.emplace_back(cell, next_step + state, *count);
        }
      }
    }
  }

 private:
  [[nodiscard]] bool is_last(int cell) const { return cell + round_.shape.states >= round_.shape.cells(); }

  RoundState& round_;
  std::vector<std::size_t> first_;  // by cell
  std::vector<Count> table_;
};

class StepSampler final : public Sampler {
 public:
  StepSampler(const Kernel& kernel, int agents, Random random, Schedule schedule)
      : round_(kernel, agents, random),
        table_(round_),
        schedule_(std::move(schedule)),
        starts_(schedule_.adversary ? agents : 0),
        longest_list_(std::max(512.0, kernel.model().edges_per_policy())) {}

  /// A short round lists its episodes in order. A long one goes on in the table.
  const Counts& play(const Policy& policy, std::span<const Count> limits) override {
    round_.begin(policy, limits);
    turn_ = 0;
    while (static_cast<double>(round_.counts.front().size()) < longest_list_) {
      if (play_turn(policy, round_.lister())) return round_.counts;
    }
    table_.begin();
    while (!play_turn(policy, table_.keeper())) {
      if (turn_ % 64 == 0) throw_if_cancelled();
    }
    table_.list();
    std::ranges::for_each(round_.counts, merge_repeats);
    return round_.counts;
  }

 private:
  /// Returns whether a limit was reached.
  bool play_turn(const Policy& policy, MoveKeeper auto keep) {
    const Count turn = turn_++;
    if (schedule_.speeds.empty()) {
      for (int agent = 0; agent < std::ssize(starts_); ++agent) choose_start(policy, agent, turn);
      return round_.play_episodes(0, round_.agents, starts_, keep);
    }
    for (int agent = 0; agent < round_.agents; ++agent) {
      const int speed = schedule_.speeds[agent];
      for (int i = 0; i < speed; ++i) {
        if (schedule_.adversary) choose_start(policy, agent, turn * speed + i);
        if (round_.play_episodes(agent, agent + 1, starts_, keep)) return true;
      }
    }
    return false;
  }

  void choose_start(const Policy& policy, int agent, Count episode) {
    const int state = schedule_.adversary(policy, agent, episode);
    if (state < 0 || state >= round_.shape.states) refuse("the adversary chose {}, which is not a state", state);
    starts_[agent] = state;
  }

  RoundState round_;
  MoveTable table_;
  Schedule schedule_;
  std::vector<int> starts_;  // by agent, if there is an adversary
  double longest_list_;      // of one agent's moves
  Count turn_ = 0;
};

}  // namespace

std::unique_ptr<Sampler> step_sampler(const Kernel& kernel, int agents, Random random, Schedule schedule) {
  if (!schedule.speeds.empty() && (std::ssize(schedule.speeds) != agents || std::ranges::min(schedule.speeds) < 1)) {
    refuse("give one positive speed for each of the {} agents", agents);
  }
  return std::make_unique<StepSampler>(kernel, agents, random, std::move(schedule));
}

}  // namespace fedq
