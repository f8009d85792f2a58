#pragma once

#include "fedq/oracle/verification.hpp"
#include "fedq/request/request.hpp"

namespace fedq::request {

struct Verified {
  oracle::Verification verification;
  Rational tolerance;
  std::vector<std::string> notes;  // what was adjusted in the model
  bool is_acceptable = false;
};

/// Judges the trace that the word names, and writes the file of `junit`. Given `lines`, the word is only their name.
Verified verify(const Request& request, std::istream* lines = nullptr);

std::string to_json(const Verified& verified);
std::string describe(const Verified& verified);

}  // namespace fedq::request
