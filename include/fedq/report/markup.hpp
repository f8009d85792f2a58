#pragma once

#include <string>
#include <string_view>

namespace fedq::reports {

/// Any bytes, as text that is safe in an element or a quoted attribute of HTML or XML.
std::string escaped(std::string_view text);

}  // namespace fedq::reports
