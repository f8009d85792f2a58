#include "recorder.hpp"

namespace fedq::claims {

Recorder::Recorder(std::shared_ptr<const Facts> facts)
    : q_(facts->shape.triples(), facts->H),
      v_(facts->shape.cells(), facts->H),
      last_block_(facts->shape.triples(), -1),
      block_of_cell_(facts->shape.cells() + 1, -1) {
  v_.emplace_back(0);
  path.facts = std::move(facts);
}

std::span<Block> Recorder::current_blocks() { return std::span(path.blocks).subspan(path.rounds.back().first_block); }

std::span<Block> Recorder::begin_round(const Policy& policy, const Counts& counts) {
  const Facts& facts = *path.facts;
  const auto [known, is_new] = policy_indices_.try_emplace(policy, static_cast<int>(path.policies.size()));
  if (is_new) path.policies.push_back(policy);
  Round round{{.round = path.length() + 1}, known->second, static_cast<int>(path.blocks.size())};
  if (!path.rounds.empty()) {
    round.total_episodes = path.episodes();
    path.switches += path.rounds.back().policy == round.policy ? 0 : 1;
  }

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
      if (block.previous >= 0) block.before = path.blocks[block.previous].after();
      block.q_before = q_[triple];
      path.blocks.push_back(std::move(block));
    }
    const bool same_agent = same_cell && path.all_visits.back().agent == agent;
    if (!same_agent || path.all_visits.back().next_cell != to) path.all_visits.push_back({agent, to, -1, 0, v_[to]});
    path.all_visits.back().count += count;
    own = (same_agent ? own : 0) + count;
    Block& block = path.blocks.back();
    block.visits += count;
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
