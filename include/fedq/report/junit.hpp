#pragma once

#include "fedq/claims/report.hpp"
#include "fedq/oracle/drive.hpp"
#include "fedq/report/expectation.hpp"

namespace fedq::reports {

/// Whatever is vacuous, undecided or unchecked is skipped. If that makes the run fail, one more test case says so.
/// Given a comparison, only its changes for the worse fail.
std::string to_junit(const claims::Report& report, const std::optional<Comparison>& comparison = std::nullopt);
/// Each slip that the trace is blind to is skipped too, or fails if `strict`.
std::string to_junit(const oracle::Verification& verification, std::string_view trace_name, bool strict = false);

std::string to_junit(const oracle::Drive& drive, std::string_view algorithm);

}  // namespace fedq::reports
