#pragma once

#include "fedq/claims/check.hpp"
#include "shards.hpp"

namespace fedq::cli {

/// What a `fedq check` command asks for.
struct CheckPlan {
  claims::CheckRequest check;
  std::vector<std::string> notes;
};

CheckPlan plan_check(const Request& request);

}  // namespace fedq::cli
