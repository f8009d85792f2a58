#include "recorder.hpp"

namespace fedq::claims {
namespace {

constexpr int cells_per_update = 48;  // of a policy, which with its occupancy takes room too

}  // namespace

Recorder::Recorder(std::shared_ptr<const Facts> facts, Windows windows)
    : windows_(std::move(windows)),
      visits_(facts->shape.triples()),
      q_(facts->shape.triples(), facts->H),
      v_(facts->shape.cells(), facts->H),
      last_block_(facts->shape.triples(), -1),
      block_of_cell_(facts->shape.cells() + 1, -1) {
  v_.emplace_back(0);
  path.facts = std::move(facts);
}

std::span<Block> Recorder::current_blocks() { return std::span(path.blocks).subspan(path.rounds.back().first_block); }

void Recorder::drop_window() {
  const bool is_first = path.starts_here();  // and so far longer than the others
  windows_.close(path);
  for (const Block& block : path.blocks) last_block_[block.triple] = block_of_cell_[block.cell] = -1;
  path.blocks_before += std::ssize(path.blocks);
  policy_indices_.clear();
  [&](auto&... lists) {
    (lists.clear(), ...);
    if (is_first) (lists.shrink_to_fit(), ...);
  }(path.policies, path.rounds, path.blocks, path.all_visits, path.q_revisions, path.v_revisions, path.variances,
    path.notes);
}

int Recorder::index_of(const Policy& policy) {
  // Sums of actions times mixed cell numbers, unlike a chained hash, are computed several cells at a time.
  std::uint32_t hash = 0;
  for (std::uint32_t cell = 0, mixed = 0; cell < policy.size(); ++cell, mixed += 0x9e3779b1)
    hash += static_cast<std::uint32_t>(policy[cell]) * (mixed ^ (mixed >> 13) ^ 1);
  for (auto [known, end] = policy_indices_.equal_range(hash); known != end; ++known) {
    if (path.policies[known->second] == policy) return known->second;
  }
  path.policies.push_back(policy);
  return policy_indices_.emplace(hash, static_cast<int>(path.policies.size()) - 1)->second;
}

std::span<Block> Recorder::begin_round(const Policy& policy, const Counts& counts) {
  const Facts& facts = *path.facts;
  Round round{{.round = path.length() + 1}};
  bool is_same = false;
  if (!path.rounds.empty()) {
    round.total_episodes = path.episodes();
    round.policy = path.rounds.back().policy;
    is_same = path.policies[round.policy] == policy;
    path.switches += is_same ? 0 : 1;
    const Count updates = std::max(std::ssize(path.blocks), std::ssize(path.q_revisions) / facts.shape.actions);
    if (windows_.is_full(path, std::max(updates, std::ssize(path.policies) * facts.shape.cells() / cells_per_update))) {
      drop_window();
      is_same = false;
    }
  }
  if (!is_same) round.policy = index_of(policy);
  round.first_block = static_cast<int>(path.blocks.size());

  sorted_.clear();
  for (int agent = 0; agent < std::ssize(counts); ++agent) {
    for (const auto& [from, to, count] : counts[agent]) sorted_.emplace_back(from, agent, to, count);
  }
  std::ranges::sort(sorted_);
  const std::size_t first_visit = path.all_visits.size();
  Count own = 0;
  for (const auto& [cell, agent, to, count] : sorted_) {
    const bool same_cell = std::ssize(path.blocks) > round.first_block && path.blocks.back().cell == cell;
    if (!same_cell) {
      const int triple = facts.shape.triple(cell, policy[cell]);
      block_of_cell_[cell] = static_cast<int>(path.blocks.size());
      Block block{facts.shape.place_of_triple(triple, round.round), cell, triple,
                  std::exchange(last_block_[triple], block_of_cell_[cell]), static_cast<int>(path.all_visits.size())};
      block.before = visits_[triple];
      block.q_before = q_[triple];
      path.blocks.push_back(std::move(block));
    }
    const bool same_agent = same_cell && path.all_visits.back().agent == agent;
    if (!same_agent || path.all_visits.back().next_cell != to) path.all_visits.push_back({agent, to, -1, 0, v_[to]});
    path.all_visits.back().count += count;
    own = (same_agent ? own : 0) + count;
    Block& block = path.blocks.back();
    block.visits += count;
    visits_[block.triple] += count;
    block.most = std::max(block.most, own);
    block.end_visit = static_cast<int>(path.all_visits.size());
    if (block.step == 0) round.episodes += count;
  }
  for (Visits& visits : std::span(path.all_visits).subspan(first_visit)) {
    // In a faulty trace a move may lead to a cell that this round never left.
    if (block_of_cell_[visits.next_cell] >= round.first_block) visits.next_block = block_of_cell_[visits.next_cell];
  }
  round.total_episodes += round.episodes;
  round.end_block = static_cast<int>(path.blocks.size());
  path.rounds.push_back(round);
  return current_blocks();
}

void Recorder::set_q(int triple, Real q) {
  const Shape& shape = path.facts->shape;
  if (!shape.has(triple)) return;
  shape.for_each_unavailable(triple / shape.actions, [&](int other, int own) {
    if (own == triple) path.q_revisions.push_back({path.length(), other, q_[other] = q});
  });
  q_[triple] = q;
  path.q_revisions.push_back({path.length(), triple, std::move(q)});
}

void Recorder::set_v(int cell, Real v) {
  v_[cell] = v;
  path.v_revisions.push_back({path.length(), cell, std::move(v)});
}

void Recorder::end_round() {
  for (Block& block : current_blocks()) block.q_after = q_[block.triple];
}

Real Recorder::capped_value(int cell) const {
  const Shape shape = path.facts->shape;
  Real best = q_[shape.triple(cell, 0)];
  for (int action = 1; action < shape.actions; ++action) {
    if (certainly(best >= path.facts->H)) break;
    const Real& q = q_[shape.triple(cell, action)];
    best = certainly(q >= path.facts->H) ? q : greater(best, q);
  }
  return lesser(path.facts->H, best);
}

bool Recorder::is_not_greedy(const Policy& policy) const {
  const Shape shape = path.facts->shape;
  const auto passes_over = [&](int cell) {
    const auto row = std::span(q_).subspan(shape.triple(cell, 0), shape.actions);
    return std::ranges::any_of(row, [&](const Real& q) { return certainly(q > row[policy[cell]]); });
  };
  for (int cell = 0; path.facts->learner.greedy && cell < shape.cells(); ++cell) {
    if (passes_over(cell)) return true;
  }
  return !path.rounds.empty() && path.facts->learner.paper_rate &&
         std::ranges::any_of(path.blocks_of(path.rounds.back()), passes_over, &Block::cell);
}

Counts counts_of(const Path& path, const Round& round) {
  Counts counts(path.facts->parameters.agents);
  for (const Block& block : path.blocks_of(round)) {
    for (const Visits& visits : path.visits_of(block)) {
      counts[visits.agent].emplace_back(block.cell, visits.next_cell, visits.count);
    }
  }
  return counts;
}

}  // namespace fedq::claims
