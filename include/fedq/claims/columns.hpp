#pragma once

#include "fedq/claims/report.hpp"

namespace fedq::claims {

/// A table as text, with its columns lined up.
std::string in_columns(const Rows& rows, std::string_view indent);

}  // namespace fedq::claims
