#include "io/json_writer.hpp"

#include <nlohmann/json.hpp>

namespace fedq::json {

void append_string(std::string& out, std::string_view text) {
  out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace fedq::json
