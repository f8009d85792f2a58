#pragma once

#include "fedq/claims/report.hpp"
#include "fedq/oracle/verification.hpp"

namespace fedq::reports {

/// Whatever is vacuous, undecided or unchecked is skipped. If that makes the run fail, one more test case says so.
std::string to_junit(const claims::Report& report);
std::string to_junit(const oracle::Verification& verification, std::string_view trace_name);

}  // namespace fedq::reports
