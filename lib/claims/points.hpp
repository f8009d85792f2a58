#pragma once

#include "fedq/claims/check.hpp"

/// Where an arithmetic claim is tried.
namespace fedq::claims {

/// Wide enough for the sum or the difference of any two counts.
using Wide = __int128_t;

inline Count clamped(Wide value, const Range& range) {
  return static_cast<Count>(std::clamp<Wide>(value, range.least, range.most));
}

/// In ascending order. Refuses a point that the request asks for and the claim cannot compute.
std::vector<Point> points_for(const Claim& claim, const CheckRequest& request);

Coverage coverage_of(const OnPoints& body, const std::vector<Point>& points);

}  // namespace fedq::claims
