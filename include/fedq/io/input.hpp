#pragma once

#include <fstream>
#include <optional>
#include <string>

namespace fedq::io {

/// Opens a file, or refuses with the system's reason.
std::ifstream open_input(const std::string& path);

/// Reads up to `delimiter`, or to the end if there is none, within the limit on text. False if nothing was left.
bool read_text(std::istream& stream, std::string_view name, std::optional<char> delimiter, std::string& text);

}  // namespace fedq::io
