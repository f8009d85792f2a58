#include "fedq/core/error.hpp"
#include "round_state.hpp"

namespace fedq {
namespace {

class StepSampler final : public Sampler {
 public:
  StepSampler(const Kernel& kernel, int agents, Random random, Schedule schedule)
      : round_(kernel, agents, random), schedule_(std::move(schedule)) {}

  const Counts& play(const Policy& policy, std::span<const Count> limits) override {
    round_.begin(policy, limits);
    for (Count turn = 0; !(schedule_.is_plain() ? round_.play_in_step() : play_turn(policy, turn)); ++turn) {
      round_.merge_if_long();
    }
    return round_.counts;
  }

 private:
  bool play_turn(const Policy& policy, Count turn) {
    const bool synchronised = schedule_.speeds.empty();
    bool reached = false;
    for (int agent = 0; agent < round_.agents; ++agent) {
      const int speed = synchronised ? 1 : schedule_.speeds[agent];
      for (int i = 0; i < speed && (synchronised || !reached); ++i) {
        reached |= round_.play_episode(agent, start(policy, agent, turn * speed + i));
      }
    }
    return reached;
  }

  int start(const Policy& policy, int agent, Count episode) {
    if (!schedule_.adversary) return round_.random_start();
    const int state = schedule_.adversary(policy, agent, episode);
    if (state < 0 || state >= round_.shape.states) refuse("the adversary chose {}, which is not a state", state);
    return state;
  }

  RoundState round_;
  Schedule schedule_;
};

}  // namespace

std::unique_ptr<Sampler> step_sampler(const Kernel& kernel, int agents, Random random, Schedule schedule) {
  if (!schedule.speeds.empty() && (std::ssize(schedule.speeds) != agents || std::ranges::min(schedule.speeds) < 1)) {
    refuse("give one positive speed for each of the {} agents", agents);
  }
  return std::make_unique<StepSampler>(kernel, agents, random, std::move(schedule));
}

}  // namespace fedq
