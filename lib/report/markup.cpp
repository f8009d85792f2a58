#include "fedq/report/markup.hpp"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>

namespace fedq::reports {

std::string escaped(std::string_view text) {
  std::string result;
  // The conversion drops bytes that are not UTF-8, as a file's name may have.
  for (const char32_t c : boost::locale::conv::utf_to_utf<char32_t>(text.data(), text.data() + text.size())) {
    const bool is_allowed = (c >= ' ' || c == '\n' || c == '\t') && c != 0xfffe && c != 0xffff;
    if (is_allowed && c < 0x7f && std::u32string_view(U"<>&\"'").find(c) == std::u32string_view::npos) {
      result += static_cast<char>(c);
    } else {
      result += fmt::format("&#{};", is_allowed ? std::uint32_t{c} : 0xfffd);
    }
  }
  return result;
}

}  // namespace fedq::reports
