#include "fedq/number/error.hpp"

namespace fedq {

void throw_input_error(fmt::string_view message, fmt::format_args arguments) {
  throw InputError(fmt::vformat(message, arguments));
}

}  // namespace fedq
