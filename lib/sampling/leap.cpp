#include <cmath>

#include "fedq/mdp/evaluate.hpp"
#include "round_state.hpp"

// Block lengths and split points depend only on what has been drawn, and nothing drawn is ever drawn again. So the
// constants here change the speed, and cannot change the law.
namespace fedq {
namespace {

constexpr double safety_in_deviations = 1.25;
constexpr double least_share_of_slack = 0.05;

/// Draws and divides blocks of episodes. A block is known only by its moves, listed step by step and cell by cell.
class Blocks {
 public:
  explicit Blocks(RoundState& round) : round_(round), arrived_(round.shape.cells() + 1) {}

  /// Appends a block of `episodes`: a multinomial for the starts, then one for each cell that was reached.
  void draw(Count episodes, std::span<const int> reachable, Moves& out) {
    const Kernel& kernel = round_.kernel;
    const Shape shape = round_.shape;
    kernel.draw_many(kernel.start(), episodes, round_.random, [&](int state, Count n) { arrived_[state] += n; });
    int next_step = 0;
    for (const int cell : reachable) {
      if (cell >= next_step) next_step += shape.states;
      const Count visits = std::exchange(arrived_[cell], 0);
      if (visits == 0) continue;
      if (next_step == shape.cells()) {
        out.emplace_back(cell, next_step, visits);
        continue;
      }
      kernel.draw_many(round_.row(cell), visits, round_.random, [&](int state, Count n) {
        arrived_[next_step + state] += n;
        out.emplace_back(cell, next_step + state, n);
      });
    }
  }

  /// Moves the first `episodes` of `block` to the end of `head`. Given a block's counts its episodes are
  /// exchangeable, so the head's moves out of each cell are a hypergeometric draw from the block's.
  void split(Moves& block, Count episodes, Moves& head) {
    const int states = round_.shape.states;
    for (auto group = block.begin(); group != block.end();) {
      const int cell = group->from;
      const bool first_step = cell < states;  // which is drawn as one urn, start states and all
      const auto end = std::find_if(group, block.end(),
                                    [&](const Move& m) { return first_step ? m.from >= states : m.from != cell; });
      const Count wanted = first_step ? episodes : std::exchange(arrived_[cell], 0);
      if (wanted > 0) take({group, end}, wanted, head);
      group = end;
    }
    arrived_.back() = 0;
    std::erase_if(block, [](const Move& move) { return move.count == 0; });
  }

 private:
  void take(std::span<Move> group, Count wanted, Moves& head) {
    const std::size_t size = group.size();
    if (scratch_.size() < 2 * size) scratch_.resize(2 * size);
    const std::span urn(scratch_.data(), size);
    const std::span taken(scratch_.data() + size, size);
    std::ranges::transform(group, urn.begin(), &Move::count);
    take_from_urn(urn, wanted, taken, round_.random);
    for (std::size_t i = 0; i < size; ++i) {
      group[i].count = urn[i];
      arrived_[group[i].to] += taken[i];
      if (taken[i] > 0) head.emplace_back(group[i].from, group[i].to, taken[i]);
    }
  }

  RoundState& round_;
  std::vector<Count> arrived_;  // by cell; all 0 between calls
  std::vector<Count> scratch_;
};

class LeapSampler final : public Sampler {
 public:
  LeapSampler(const Kernel& kernel, int agents, Random random)
      : round_(kernel, agents, random),
        blocks_(round_),
        pieces_(agents),
        least_slack_(round_.shape.cells()),
        episodes_to_pay_for_plan_(
            1 + static_cast<Count>(kernel.model().edges_per_policy() / (4.0 * agents * round_.shape.horizon))) {}

  const Counts& play(const Policy& policy, std::span<const Count> limits) override {
    round_.begin(policy, limits);
    if (step(episodes_to_pay_for_plan_)) return round_.counts;
    if (policy != planned_policy_) plan(policy);
    for (bool reached = false; !reached; round_.merge_if_long()) {
      const Count length = safe_length();
      reached = length < shortest_block_ ? step(shortest_block_) : leap(length);
    }
    return round_.counts;
  }

 private:
  /// A stretch of one agent's episodes, by where it starts.
  struct Piece {
    Count episode;
    std::size_t move;
  };

  bool step(Count episodes) {
    for (Count played = 0; played < episodes; ++played) {
      if (round_.play_in_step()) return true;
    }
    return false;
  }

  void plan(const Policy& policy) {
    planned_policy_ = policy;
    const Shape shape = round_.shape;
    reach_ = occupancy(round_.kernel.model(), policy);
    reachable_.clear();
    // A probability can underflow to 0, so what can be reached is found from the supports.
    std::vector<char> possible(shape.cells() + shape.states);
    for (const auto& start : round_.kernel.model().initial) possible[start.state] = 1;
    double edges = 0;
    for (int cell = 0, next_step = 0; cell < shape.cells(); ++cell) {
      if (cell == next_step) next_step += shape.states;
      if (possible[cell] == 0) continue;
      reachable_.push_back(cell);
      const auto& law = round_.kernel.model().next(shape.triple(cell, policy[cell]));
      for (const auto& outcome : law) possible[next_step + outcome.state] = 1;
      edges += static_cast<double>(law.size());
    }
    shortest_block_ = 4 + static_cast<Count>(edges / shape.horizon);
  }

  /// A number of episodes that is unlikely to reach a limit.
  Count safe_length() {
    for (int agent = 0; agent < round_.agents; ++agent) {
      const Count* visits = round_.visits(agent);
      const auto limit = round_.limits.of(agent);
      for (const int cell : reachable_) {
        const Count slack = limit[cell] - visits[cell];
        least_slack_[cell] = agent == 0 ? slack : std::min(least_slack_[cell], slack);
      }
    }
    double length = 0x1p52;
    for (const int cell : reachable_) {
      const auto slack = static_cast<double>(least_slack_[cell]);
      const double deviation = std::sqrt(slack * (1 - std::min(1.0, reach_[cell])));
      const double safe = std::max(slack - safety_in_deviations * deviation, slack * least_share_of_slack);
      if (safe < length * reach_[cell]) length = safe / reach_[cell];
    }
    return static_cast<Count>(length);
  }

  /// Each agent plays `length` episodes, or as many as the first to reach a limit did.
  bool leap(Count length) {
    int last_to_shorten = -1;
    for (int agent = 0; agent < round_.agents; ++agent) {
      Moves& moves = round_.counts[agent];
      pieces_[agent].assign(1, {0, moves.size()});
      blocks_.draw(length, reachable_, moves);
      if (tally_last_piece(agent, 1)) {
        length = stop_at_limit(agent, length);
        last_to_shorten = agent;
      }
      pieces_[agent].push_back({length, moves.size()});
    }
    for (int agent = 0; agent < last_to_shorten; ++agent) shorten(agent, length);
    return last_to_shorten >= 0;
  }

  /// Adds (+1) or removes (-1) the visits of the agent's last piece. Returns whether a limit stands reached.
  bool tally_last_piece(int agent, int sign) {
    Count* visits = round_.visits(agent);
    const auto limit = round_.limits.of(agent);
    bool reached = false;
    for (const Move& move : std::span(round_.counts[agent]).subspan(pieces_[agent].back().move)) {
      reached |= (visits[move.from] += sign * move.count) >= limit[move.from];
    }
    return reached;
  }

  /// Takes the agent's last piece back into `undivided_`.
  void withdraw_last_piece(int agent) {
    tally_last_piece(agent, -1);
    Moves& moves = round_.counts[agent];
    undivided_.assign(moves.begin() + static_cast<std::ptrdiff_t>(pieces_[agent].back().move), moves.end());
    moves.resize(pieces_[agent].back().move);
  }

  /// The last piece ends at `end` and reaches a limit. Cuts it after the first episode that does, and returns the cut.
  Count stop_at_limit(int agent, Count end) {
    Moves& moves = round_.counts[agent];
    withdraw_last_piece(agent);
    for (Count start = 0; end - start > 1;) {
      const Count head = likely_crossing(agent, end - start);
      blocks_.split(undivided_, head, moves);
      if (tally_last_piece(agent, 1)) {
        withdraw_last_piece(agent);
        end = start + head;
      } else {
        start += head;
        pieces_[agent].push_back({start, moves.size()});
      }
    }
    moves.insert(moves.end(), undivided_.begin(), undivided_.end());
    tally_last_piece(agent, 1);
    return end;
  }

  /// Where to split `undivided_`: of n visits in random places, the k-th comes about k / (n + 1) of the way.
  Count likely_crossing(int agent, Count episodes) {
    const Count* visits = round_.visits(agent);
    double share = 1;
    for (auto move = undivided_.begin(); move != undivided_.end();) {
      const int cell = move->from;
      Count n = 0;
      for (; move != undivided_.end() && move->from == cell; ++move) n += move->count;
      const Count slack = round_.limits.of(agent)[cell] - visits[cell];
      if (slack <= n) share = std::min(share, static_cast<double>(slack) / static_cast<double>(n + 1));
    }
    return std::clamp<Count>(static_cast<Count>(share * static_cast<double>(episodes + 1)), 1, episodes - 1);
  }

  /// Forgets the agent's episodes past `length`.
  void shorten(int agent, Count length) {
    std::vector<Piece>& pieces = pieces_[agent];
    while (pieces.back().episode > length) {
      pieces.pop_back();
      withdraw_last_piece(agent);
    }
    if (pieces.back().episode == length) return;
    blocks_.split(undivided_, length - pieces.back().episode, round_.counts[agent]);
    tally_last_piece(agent, 1);
  }

  RoundState round_;
  Blocks blocks_;
  std::vector<std::vector<Piece>> pieces_;  // of the current block, by agent
  Moves undivided_;
  std::vector<Count> least_slack_;
  Count episodes_to_pay_for_plan_;

  Policy planned_policy_;
  std::vector<double> reach_;
  std::vector<int> reachable_;
  Count shortest_block_ = 1;
};

}  // namespace

std::unique_ptr<Sampler> leap_sampler(const Kernel& kernel, int agents, Random random) {
  return std::make_unique<LeapSampler>(kernel, agents, random);
}

}  // namespace fedq
