#pragma once

#include "fedq/claims/check.hpp"
#include "fedq/request/request.hpp"

namespace fedq::request {

/// What a request to check asks for.
struct CheckPlan {
  Request request;  // settled, and with its model read
  claims::CheckRequest check;
  std::vector<std::string> notes;
};

CheckPlan plan_check(const Request& given, const Papers& papers);

/// For a search on optimism: the cases on which the least c is measured. Refuses them if they would take too long.
std::vector<claims::Case> cases_for_least_c(const CheckPlan& plan, const Papers& papers);

}  // namespace fedq::request
