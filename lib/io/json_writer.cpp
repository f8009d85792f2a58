#include "io/json_writer.hpp"

#include <fmt/compile.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace fedq::json {

void append(std::string& out, double x) {
  if (!std::isfinite(x)) return void(out += fmt::format("\"{}\"", x));
  std::array<char, 32> text{};
  out.append(text.data(), fmt::format_to(text.data(), FMT_COMPILE("{}"), x));
}

void append_string(std::string& out, std::string_view text) {
  out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace fedq::json
