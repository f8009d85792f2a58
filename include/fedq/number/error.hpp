#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace fedq {

/// Input that cannot be used. The message names the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] void throw_input_error(fmt::string_view message, fmt::format_args arguments);

template <class... Arguments>
  requires(fmt::is_formattable<Arguments>::value && ...)
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw_input_error(message, fmt::make_format_args(arguments...));
}

}  // namespace fedq
