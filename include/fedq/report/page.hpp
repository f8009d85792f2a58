#pragma once

#include "fedq/claims/report.hpp"
#include "fedq/report/figure.hpp"

namespace fedq::reports {

struct Drawing {
  figures::Figure figure;
  std::string svg;
};

/// One HTML file that needs no other: the verdicts, the drawings, and then each claim in full.
std::string to_page(std::string_view title, const std::vector<std::string>& notes, const claims::Report& report,
                    const std::vector<Drawing>& drawings = {});

}  // namespace fedq::reports
