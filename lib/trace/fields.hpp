#pragma once

#include "fedq/trace/record.hpp"
#include "io/json.hpp"

/// The parts of a trace line, each read from its JSON.
namespace fedq::trace {

Header read_header(json::Value line, std::vector<std::string>& notes);
Buckets read_buckets(json::Value list, int agents);

void read_round(json::Value line, const Header& header, bool exact, Round& round);
void read_epoch(json::Value line, const Header& header, bool exact, Epoch<Real>& epoch);

}  // namespace fedq::trace
