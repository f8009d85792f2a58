#pragma once

#include "fedq/claims/report.hpp"
#include "fedq/oracle/drive.hpp"
#include "fedq/report/expectation.hpp"

namespace fedq::reports {

/// Settings by name, as a user gave them.
using Given = std::vector<std::pair<std::string, std::string>>;

/// The least c that the runs needed for optimism, beside the proved one.
struct LeastC {
  std::string model;
  int horizon = 0;
  double delta = 0;
  double least_c = 0;
  double proved_c = 0;
};

/// What is shown above the verdicts.
struct Heading {
  std::string effort = "quick";
  Given tuning;
  std::vector<std::string> notes;
  std::vector<LeastC> least_c;
  std::optional<Comparison> comparison;  // with an earlier report, which then decides alone

  [[nodiscard]] std::vector<std::string> lines(const claims::Report& report) const;
};

// One line each. Bytes that are not UTF-8, as a file's name may have, are replaced.
std::string to_json(const std::vector<claims::Claim>& claims);
std::string to_json(const claims::Report& report, const Heading& heading = {});
std::string to_json(const oracle::Verification& verification, const Rational& tolerance = oracle::default_tolerance(),
                    const std::vector<std::string>& notes = {});

std::string to_json(const oracle::Drive& drive, const std::string& trace_file);

}  // namespace fedq::reports
