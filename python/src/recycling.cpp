#include "recycling.hpp"

#include <algorithm>
#include <bit>
#include <mutex>
#include <vector>

namespace fedq::python {
namespace {

constexpr std::size_t least_recycled_bytes = std::size_t{1} << 17;
constexpr std::size_t most_recycled_bytes = std::size_t{1} << 26;  // two million rows
constexpr std::size_t most_spare_blocks = 8;

struct Spares {
  std::mutex mutex;
  int checks = 0;
  std::vector<std::pair<std::size_t, void*>> blocks;  // each with its size, oldest first
};

Spares& spares() {
  static auto* const all = new Spares;  // columns may be dropped during exit
  return *all;
}

bool is_recycled(std::size_t bytes) { return bytes >= least_recycled_bytes && bytes <= most_recycled_bytes; }

}  // namespace

Recycling::Recycling() {
  const std::scoped_lock lock(spares().mutex);
  spares().blocks.reserve(most_spare_blocks + 1);  // so that returning a block cannot throw
  ++spares().checks;
}

Recycling::~Recycling() {
  const std::scoped_lock lock(spares().mutex);
  if (--spares().checks > 0) return;
  for (const auto& [bytes, block] : spares().blocks) operator delete(block);
  spares().blocks.clear();
}

void* take_block(std::size_t bytes) {
  if (!is_recycled(bytes)) return operator new(bytes);
  const std::size_t size = std::bit_ceil(bytes);  // so that it fits the columns of other paths
  const std::scoped_lock lock(spares().mutex);
  auto& blocks = spares().blocks;
  const auto found = std::ranges::find_if(blocks, [&](const auto& spare) { return spare.first == size; });
  if (found == blocks.end()) return operator new(size);
  void* const block = found->second;
  blocks.erase(found);
  return block;
}

void return_block(void* block, std::size_t bytes) {
  if (!is_recycled(bytes)) return operator delete(block);
  const std::scoped_lock lock(spares().mutex);
  if (spares().checks == 0) return operator delete(block);
  auto& blocks = spares().blocks;
  blocks.emplace_back(std::bit_ceil(bytes), block);
  if (blocks.size() <= most_spare_blocks) return;
  operator delete(blocks.front().second);
  blocks.erase(blocks.begin());
}

}  // namespace fedq::python
