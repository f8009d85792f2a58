#pragma once

#include "fedq/claims/case.hpp"

namespace fedq::claims {

/// Reads an episodic trace in windows, of which the case has the last. Its facts show only at its end, so the windows
/// before that are fit to be judged only if they are `known` from an earlier reading.
RecordedCase read_case(trace::Reader& reader, double tolerance, const Windows& windows,
                       std::shared_ptr<const Facts> known);

}  // namespace fedq::claims
