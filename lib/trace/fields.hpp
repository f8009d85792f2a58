#pragma once

#include "fedq/trace/record.hpp"
#include "io/json.hpp"

/// The parts of a trace line, each read from its JSON.
namespace fedq::trace {

Header read_header(json::Value line, std::vector<std::string>& notes);
Declared read_declared(json::Value line, const Tables<Rational>& mdp);
/// Leaves `by_pair` empty if all pairs have the same.
void read_buckets(json::Value list, const Header& header, Buckets& fewest, std::vector<Buckets>& by_pair);

/// By cell, or by agent and cell.
std::vector<Count> read_limits(json::Value table, const Shape& shape, int agents);

void read_round(json::Value line, const Header& header, bool exact, Round& round);
void read_epoch(json::Value line, const Header& header, bool exact, Epoch<Real>& epoch);

}  // namespace fedq::trace
