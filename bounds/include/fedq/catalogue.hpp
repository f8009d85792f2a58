#pragma once

#include "fedq/claims/check.hpp"

namespace fedq {

/// Every statement of the two papers, their repaired and unguarded twins, and the explicit bounds X1 to X6.
const std::vector<claims::Claim>& catalogue();

/// c*(H) of X1: optimism is proved for every c from this on.
/// For Bernstein it is the least c', 2 sqrt(H) times that.
Real proved_c(int horizon, const Algorithm& algorithm = {});

/// A hypothesis as a constant, which is ready before any static object that uses it.
template <claims::Recorded P>
struct FixedHypothesis {
  std::string_view name;
  bool (*is_met)(const typename P::Facts&);
  claims::About about = claims::About::the_case;

  operator claims::Hypothesis<P>() const { return {std::string(name), is_met, about}; }

  /// For a claim that reads what only such a learner shows, and so can never do without it.
  [[nodiscard]] constexpr FixedHypothesis firm() const { return {name, is_met}; }
};

}  // namespace fedq
