#pragma once

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <boost/property_tree/xml_parser.hpp>

namespace fedq::reports {

/// Any bytes, as characters that XML allows. Bytes that are not UTF-8, as a file's name may have, are dropped.
inline std::string legible(std::string_view text) {
  std::u32string wide = boost::locale::conv::utf_to_utf<char32_t>(text.data(), text.data() + text.size());
  const auto is_barred = [](char32_t c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0xfffe || c == 0xffff; };
  std::ranges::replace_if(wide, is_barred, U'\xfffd');
  return boost::locale::conv::utf_to_utf<char>(wide);
}

/// Any bytes, as text that is safe in an element or a quoted attribute of HTML.
inline std::string escaped(std::string_view text) {
  return boost::property_tree::xml_parser::encode_char_entities(legible(text));
}

}  // namespace fedq::reports
