#include "fedq/io/input.hpp"

#include <array>
#include <cstring>

#include "fedq/core/error.hpp"
#include "fedq/core/limits.hpp"

namespace fedq::io {

std::ifstream open_input(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("{}: cannot be opened: {}", path, std::strerror(errno));
  return file;
}

bool read_text(std::istream& stream, std::string_view name, std::optional<char> delimiter, std::string& text) {
  text.clear();
  std::array<char, 1 << 16> chunk;  // NOLINT(*-member-init): filled before it is read
  bool more = true;
  while (more) {
    if (delimiter) {
      stream.getline(chunk.data(), std::ssize(chunk), *delimiter);
      const bool ended = stream.good();
      more = stream.rdstate() == std::ios::failbit && stream.gcount() > 0;  // the chunk is full
      text.append(chunk.data(), stream.gcount() - (ended ? 1 : 0));
      if (more) stream.clear();
    } else {
      more = stream.read(chunk.data(), std::ssize(chunk)).good();
      text.append(chunk.data(), stream.gcount());
    }
    if (std::ssize(text) > limits::text_bytes) {
      refuse("{}: a model or a line is past the limit of {} bytes", name, limits::text_bytes);
    }
  }
  if (stream.bad()) refuse("{}: cannot be read: {}", name, std::strerror(errno));
  return stream.good() || !text.empty();
}

}  // namespace fedq::io
