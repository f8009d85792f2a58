#pragma once

#include <cstddef>

// Each step of a claim makes a long column and drops another. Fresh pages from the system would cost more than the
// arithmetic, so a few long blocks of memory are kept for as long as some check is running.
namespace fedq::python {

/// Blocks are kept while one of these exists.
struct Recycling {
  Recycling();
  Recycling(const Recycling&) = delete;
  Recycling& operator=(const Recycling&) = delete;
  ~Recycling();
};

void* take_block(std::size_t bytes);
void return_block(void* block, std::size_t bytes);

template <class T>
struct Recycled {
  using value_type = T;

  T* allocate(std::size_t count) { return static_cast<T*>(take_block(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) { return_block(block, count * sizeof(T)); }
  bool operator==(const Recycled&) const = default;
};

}  // namespace fedq::python
