#pragma once

#include "fedq/oracle/drive.hpp"
#include "fedq/request/request.hpp"

namespace fedq::request {

struct Driven {
  oracle::Drive drive;

  std::string trace_file;  // where `drive.trace` was saved, if it was
};

/// Drives `served` or else the `program`, and writes the file of `junit`. A failing run is saved in the folder `save`,
/// or else in `usual_folder` if there is one, under a name that its contents decide.
Driven drive(const Request& request, const oracle::Starter<trace::Served>& served = {},
             const std::optional<std::string>& usual_folder = {});

std::string to_json(const Driven& driven);
std::string describe(const Driven& driven);

}  // namespace fedq::request
