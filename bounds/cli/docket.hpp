#pragma once

#include "cli/shards.hpp"
#include "fedq/claims/check.hpp"

namespace fedq::cli {

/// What a `fedq check` command asks for.
struct CheckPlan {
  claims::Docket docket;
  claims::Standard standard = claims::Standard::as_expected;
  std::vector<std::string> notes;
};

CheckPlan plan_check(const Request& request);

}  // namespace fedq::cli
