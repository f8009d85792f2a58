#pragma once

#include <nlohmann/json.hpp>

#include "fedq/claims/report.hpp"
#include "fedq/oracle/verification.hpp"

namespace fedq::reports {

using Json = nlohmann::ordered_json;

/// One line. Bytes that are not UTF-8, as a file's name may have, are replaced.
std::string to_line(const Json& json);

Json to_json(const claims::Claim& claim);
Json to_json(const claims::Result& result, claims::Standard standard);
Json to_json(const oracle::Verification& verification);

}  // namespace fedq::reports
