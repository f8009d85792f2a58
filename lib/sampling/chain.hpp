#pragma once

#include <concepts>
#include <span>
#include <vector>

#include "fedq/sampling/counts.hpp"
#include "fedq/sampling/kernel.hpp"

namespace fedq {

/// The moves that one policy can make, laid out so that a block of episodes is a flat table of counts: the visits to
/// each node, then the moves along each edge. Node 0 comes before the start states, so its visits are the episodes.
/// The others are the cells that can be reached, in order. Those of the last step have no edges.
class Chain {
 public:
  struct Node {
    int cell = -1;
    Kernel::Row row;
    std::size_t first_edge = 0;
    double reach = 1;  // about the probability of a visit
  };

  using Block = std::span<Count>;
  using ConstBlock = std::span<const Count>;

  explicit Chain(const Kernel& kernel) : kernel_(kernel) {}

  void follow(const Policy& policy);

  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] std::size_t block_size() const { return nodes_.size() + targets_.size(); }

  /// Fills a block of zeros with `episodes`: a multinomial for each node that is visited.
  void draw(Count episodes, Block block, Random& random) const;

  /// Moves the last `episodes` of `block` to `part`, a block of zeros. Given a block's counts its episodes are
  /// exchangeable, so the part's moves out of each node are a hypergeometric draw from the block's.
  void split(Block block, Count episodes, Block part, Random& random) const;

  /// Appends the block's moves.
  void list(ConstBlock block, Moves& moves);

 private:
  void add_step(int step);
  void fill(Count episodes, Block block, std::invocable<std::size_t> auto leave) const;
  [[nodiscard]] Block edges_of(std::size_t node, Block block) const {
    return block.subspan(nodes_.size() + nodes_[node].first_edge, nodes_[node].row.width);
  }

  const Kernel& kernel_;
  Policy policy_;
  std::vector<Node> nodes_;
  std::size_t inner_nodes_ = 0;  // those with edges
  std::vector<int> targets_;     // by edge, a node
  std::vector<double> reach_;    // by state, at one step
  std::vector<int> node_of_;     // likewise
  Moves listed_;                 // room for the moves of any block
};

}  // namespace fedq
