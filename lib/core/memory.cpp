#include "fedq/core/memory.hpp"

#include <gmp.h>

#include <cstdlib>

// FLINT defines `ulong` and `slong` as macros, so it comes last.
#include <flint/flint.h>

namespace fedq {

// NOLINTBEGIN(*-no-malloc): both libraries free these with free
void on_exhausted_memory(void (*stop)()) {
  static void (*handler)() = nullptr;
  handler = stop;
  static constexpr auto checked = [](void* memory) {
    if (memory == nullptr) handler();
    return memory;
  };
  const auto allocate = [](std::size_t size) { return checked(std::malloc(size)); };
  mp_set_memory_functions(
      allocate, [](void* old, std::size_t, std::size_t size) { return checked(std::realloc(old, size)); }, nullptr);
  __flint_set_memory_functions(
      allocate, [](std::size_t count, std::size_t size) { return checked(std::calloc(count, size)); },
      [](void* old, std::size_t size) { return checked(std::realloc(old, size)); },
      [](void* memory) { std::free(memory); });
}
// NOLINTEND(*-no-malloc)

}  // namespace fedq
