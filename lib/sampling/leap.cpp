#include <cmath>

#include "chain.hpp"
#include "fedq/core/progress.hpp"
#include "round_state.hpp"

// Block lengths and split points depend only on what has been drawn, and nothing drawn is ever drawn again. So the
// constants here change the speed, and cannot change the law.
namespace fedq {
namespace {

constexpr double safety_in_deviations = 1.4;
constexpr double least_share_of_slack = 0.05;

/// By node, the visits that an agent has left before a limit.
using Slack = std::span<const Count>;

/// One agent's episodes in a leap: their total, and once that has been split, its pieces in order. What is known of
/// the pieces must be kept, since only within a piece are the episodes still exchangeable.
class Stretch {
 public:
  Stretch(const Chain& chain, Random& random) : chain_(&chain), random_(&random) {}

  void draw(Count episodes) {
    size_ = chain_->block_size();
    blocks_.assign(size_, 0);
    chain_->draw(episodes, total(), *random_);
  }

  Chain::Block total() { return std::span(blocks_).first(size_); }
  [[nodiscard]] Count episodes() const { return blocks_[0]; }

  /// If the stretch reaches a limit, ends it with the first episode that does, and returns true.
  bool stop_at_limit(Slack slack) {
    if (!reaches(slack, [](std::size_t /*node*/) { return 0; })) return false;
    add_piece();
    std::ranges::copy(total(), last().begin());
    while (last()[0] > 1) {  // which holds that episode
      split_last(last()[0] - likely_crossing(slack));
      if (reaches(slack, [tail = last()](std::size_t node) { return tail[node]; })) drop_last();
    }
    return true;
  }

  /// Takes the episodes past `length` out of the total. The pieces are of no use afterwards.
  void shorten(Count length) {
    const bool is_split = blocks_.size() > size_;
    while (is_split && episodes() - last()[0] >= length) drop_last();
    if (episodes() == length) return;
    split_last(episodes() - length);
    if (is_split) drop_last();  // otherwise it was the total that lost them
  }

 private:
  Chain::Block last() { return std::span(blocks_).last(size_); }
  void add_piece() { blocks_.resize(blocks_.size() + size_); }

  /// Whether the total, less the visits `left_out`, reaches a limit.
  bool reaches(Slack slack, std::invocable<std::size_t> auto left_out) const {
    bool reached = false;
    for (std::size_t node = 1; node < slack.size(); ++node) reached |= blocks_[node] - left_out(node) >= slack[node];
    return reached;
  }

  void split_last(Count tail) {
    add_piece();
    chain_->split(std::span(blocks_).last(2 * size_).first(size_), tail, last(), *random_);
  }

  void drop_last() {
    std::ranges::transform(total(), last(), blocks_.begin(), std::minus());
    blocks_.resize(blocks_.size() - size_);
  }

  /// Where to split the last piece: of n visits in random places, the k-th comes about k / (n + 1) of the way.
  Count likely_crossing(Slack slack) {
    const Chain::Block piece = last();
    double share = 1;
    for (std::size_t node = 1; node < slack.size(); ++node) {
      if (blocks_[node] < slack[node]) continue;
      const Count k = slack[node] - (blocks_[node] - piece[node]);
      share = std::min(share, static_cast<double>(k) / static_cast<double>(piece[node] + 1));
    }
    return std::clamp<Count>(static_cast<Count>(share * static_cast<double>(piece[0] + 1)), 1, piece[0] - 1);
  }

  const Chain* chain_;
  Random* random_;
  std::size_t size_ = 0;  // of a block
  std::vector<Count> blocks_;
};

class LeapSampler final : public Sampler {
 public:
  LeapSampler(const Kernel& kernel, int agents, Random random)
      : round_(kernel, agents, random),
        chain_(kernel),
        stretches_(agents, {chain_, round_.random}),
        episodes_to_pay_for_plan_(
            1 + static_cast<Count>(kernel.model().edges_per_policy() / (4.0 * agents * round_.shape.horizon))) {}

  const Counts& play(const Policy& policy, std::span<const Count> limits) override {
    round_.begin(policy, limits);
    if (step(episodes_to_pay_for_plan_)) return round_.counts;
    chain_.follow(policy);
    const Count shortest_block = 4 + static_cast<Count>(chain_.block_size()) / round_.shape.horizon;
    for (bool reached = false; !reached; merge_if_long()) {
      const Count length = safe_length();
      reached = length < shortest_block ? step(shortest_block) : leap(length);
    }
    return round_.counts;
  }

 private:
  bool step(Count episodes) {
    for (Count played = 0; played < episodes; ++played) {
      if (round_.play_episodes(0, round_.agents, {}, round_.lister())) return true;
    }
    return false;
  }

  /// Keeps memory bounded in a round of many leaps.
  void merge_if_long() {
    if (round_.counts.front().size() < 512 + 4 * chain_.block_size()) return;
    throw_if_cancelled();
    std::ranges::for_each(round_.counts, merge_repeats);
  }

  std::span<Count> slack(int agent) {
    const std::size_t nodes = chain_.nodes().size();
    return std::span(slack_).subspan(agent * nodes, nodes);
  }

  /// A number of episodes that is unlikely to reach a limit. Sets the slack.
  Count safe_length() {
    const auto nodes = chain_.nodes();
    slack_.resize((round_.agents + 1) * nodes.size());
    const std::span least = slack(round_.agents);
    std::ranges::fill(least, limits::steps);
    for (int agent = 0; agent < round_.agents; ++agent) {
      const Count* visits = round_.visits(agent);
      const auto limit = round_.limits.of(agent);
      const std::span own = slack(agent);
      for (std::size_t i = 1; i < nodes.size(); ++i) {
        own[i] = limit[nodes[i].cell] - visits[nodes[i].cell];
        least[i] = std::min(least[i], own[i]);
      }
    }
    double length = 0x1p52;
    for (std::size_t i = 1; i < nodes.size(); ++i) {
      const auto left = static_cast<double>(least[i]);
      const double reach = nodes[i].reach;
      const double deviation = std::sqrt(left * (1 - std::min(1.0, reach)));
      const double safe = std::max(left - safety_in_deviations * deviation, left * least_share_of_slack);
      if (safe < length * reach) length = safe / reach;
    }
    return static_cast<Count>(length);
  }

  /// Each agent plays `length` episodes, or as many as the first to reach a limit did.
  bool leap(Count length) {
    bool reached = false;
    for (int agent = 0; agent < round_.agents; ++agent) {
      stretches_[agent].draw(length);
      reached |= stretches_[agent].stop_at_limit(slack(agent));
      length = stretches_[agent].episodes();
    }
    const auto nodes = chain_.nodes();
    for (int agent = 0; agent < round_.agents; ++agent) {
      stretches_[agent].shorten(length);
      const Chain::ConstBlock total = stretches_[agent].total();
      chain_.list(total, round_.counts[agent]);
      Count* visits = round_.visits(agent);
      for (std::size_t i = 1; i < nodes.size() && !reached; ++i) visits[nodes[i].cell] += total[i];
    }
    return reached;
  }

  RoundState round_;
  Chain chain_;
  std::vector<Stretch> stretches_;  // by agent
  std::vector<Count> slack_;        // by agent and node, with a last row for the least of all agents
  Count episodes_to_pay_for_plan_;
};

}  // namespace

std::unique_ptr<Sampler> leap_sampler(const Kernel& kernel, int agents, Random random) {
  return std::make_unique<LeapSampler>(kernel, agents, random);
}

}  // namespace fedq
