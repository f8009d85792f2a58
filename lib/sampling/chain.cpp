#include "chain.hpp"

namespace fedq {

void Chain::follow(const Policy& policy) {
  if (policy == policy_) return;
  policy_ = policy;
  const Shape& shape = kernel_.model().shape;
  nodes_.assign(1, {.row = kernel_.start()});
  inner_nodes_ = 0;
  targets_.clear();
  reach_.resize(shape.states);
  node_of_.resize(shape.states);
  for (int step = 0; step < shape.horizon; ++step) add_step(step);
  listed_.resize(block_size());
}

/// Gives the last nodes their edges, and adds the nodes that those lead to.
void Chain::add_step(int step) {
  const Tables<double>& model = kernel_.model();
  const Shape& shape = model.shape;
  const std::span sources = std::span(nodes_).subspan(std::exchange(inner_nodes_, nodes_.size()));
  const std::size_t first_edge = targets_.size();
  std::size_t edges = first_edge;
  for (Node& node : sources) node.first_edge = std::exchange(edges, edges + node.row.width);
  targets_.resize(edges);
  const std::span targets = std::span(targets_).subspan(first_edge);
  auto target = targets.begin();
  for (const Node& node : sources) {
    const double reach = node.reach;
    const Law<double>& law = step == 0 ? model.initial : model.next(shape.triple(node.cell, policy_[node.cell]));
    for (const auto& [state, probability] : law) {
      reach_[state] += reach * probability + 1e-100;  // a probability can underflow, and its state still be reached
      *target++ = state;
    }
  }
  for (int state = 0; state < shape.states; ++state) {
    if (reach_[state] == 0) continue;
    const int cell = shape.cell(step, state);
    node_of_[state] = static_cast<int>(nodes_.size());
    nodes_.push_back({cell, kernel_.row(shape.triple(cell, policy_[cell])), 0, std::exchange(reach_[state], 0)});
  }
  for (int& each : targets) each = node_of_[each];
}

/// Has `leave` set the moves out of each node that is visited, and counts them as visits to their targets.
void Chain::fill(Count episodes, Block block, std::invocable<std::size_t> auto leave) const {
  block[0] = episodes;
  for (std::size_t node = 0; node < inner_nodes_; ++node) {
    if (block[node] == 0) continue;
    leave(node);
    const int* target = &targets_[nodes_[node].first_edge];
    for (const Count moves : edges_of(node, block)) block[*target++] += moves;
  }
}

void Chain::draw(Count episodes, Block block, Random& random) const {
  fill(episodes, block,
       [&](std::size_t node) { kernel_.count_draws(nodes_[node].row, block[node], random, edges_of(node, block)); });
}

void Chain::split(Block block, Count episodes, Block part, Random& random) const {
  fill(episodes, part,
       [&](std::size_t node) { take_from_urn(edges_of(node, block), part[node], edges_of(node, part), random); });
  for (std::size_t node = 0; node < nodes_.size(); ++node) block[node] -= part[node];
}

void Chain::list(ConstBlock block, Moves& moves) {
  auto end = listed_.begin();
  const auto add = [&](const Move& move) {
    *end = move;
    end += static_cast<int>(move.count > 0);  // no branch to mispredict
  };
  const ConstBlock along = block.subspan(nodes_.size());
  for (std::size_t node = 1; node < inner_nodes_; ++node) {
    if (block[node] == 0) continue;
    const auto [cell, row, first_edge, reach] = nodes_[node];
    for (std::size_t edge = first_edge; edge < first_edge + row.width; ++edge)
      add({cell, nodes_[targets_[edge]].cell, along[edge]});
  }
  const int past_last_step = kernel_.model().shape.cells();
  for (std::size_t node = inner_nodes_; node < nodes_.size(); ++node)
    add({nodes_[node].cell, past_last_step, block[node]});
  moves.insert(moves.end(), listed_.begin(), end);
}

}  // namespace fedq
