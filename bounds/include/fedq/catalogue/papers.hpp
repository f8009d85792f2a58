#pragma once

#include "fedq/report/page.hpp"
#include "fedq/request/request.hpp"

namespace fedq {

/// For request::check and request::simulate.
const request::Papers& papers();

struct Reproduced {
  std::string note;
  std::vector<reports::Drawing> drawings;
  std::optional<claims::Report> report;  // unless one figure was chosen
};

/// Reruns the papers' experiments, and writes their figures and index.html in the folder that the word names.
Reproduced reproduce(const request::Request& request);

}  // namespace fedq
