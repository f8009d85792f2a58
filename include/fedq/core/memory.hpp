#pragma once

namespace fedq {

/// GMP and FLINT cannot survive a failed allocation, and would abort. After this they call `stop`, which must not
/// return.
void on_exhausted_memory(void (*stop)());

}  // namespace fedq
