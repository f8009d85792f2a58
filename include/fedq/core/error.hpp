#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace fedq {

/// Input that cannot be used. The message names the place and the cause. A setting that would help is in
/// backquotes, as in `horizon`, so that each front end can give it its own name.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Arguments>
  requires(fmt::is_formattable<Arguments>::value && ...)
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw InputError(fmt::format(message, std::forward<Arguments>(arguments)...));
}

}  // namespace fedq
