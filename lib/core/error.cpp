#include "fedq/core/error.hpp"

namespace fedq {

void throw_input_error(const std::string& message) { throw InputError(message); }

}  // namespace fedq
