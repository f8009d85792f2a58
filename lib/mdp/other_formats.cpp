#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "reader.hpp"

namespace fedq {

void refuse_other_formats(std::string_view text, std::string_view name) {
  const auto refuse_as = [&](std::string_view format, std::string_view recipe) {
    refuse(R"({}: this is {}, and models are read from JSON. In Python, {}; "Other formats" in docs/model-format.md )"
           "has the lines",
           name, format, recipe);
  };
  const auto is_named = [&](std::string_view extension) { return boost::iends_with(name, extension); };
  constexpr std::string_view arrays = "load it and call fedq.from_arrays(P, R, discount=G).save(path)";
  const std::string_view start = text.substr(std::min(text.size(), text.find_first_not_of("\xEF\xBB\xBF \t\r\n")));
  if (start.starts_with('{')) return;
  if (text.starts_with("\x93NUMPY") || is_named(".npy")) refuse_as("a NumPy array", arrays);
  if (text.starts_with("PK\x03\x04") || is_named(".npz")) refuse_as("a zip archive, such as NumPy's .npz", arrays);
  if (text.starts_with('\x80') || is_named(".pkl") || is_named(".pickle")) refuse_as("a pickle", arrays);
  const auto separators = std::ranges::count_if(start.substr(0, start.find('\n')),
                                                [](char c) { return c == ',' || c == ';' || c == '\t'; });
  const bool looks_like_csv = separators >= 3 && !start.starts_with('[') && text.find('\0') == std::string_view::npos;
  if (looks_like_csv || is_named(".csv") || is_named(".tsv")) {
    refuse_as("a CSV table", "call fedq.from_transitions(pandas.read_csv(name), discount=G).save(path)");
  }
}

}  // namespace fedq
