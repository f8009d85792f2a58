#pragma once

#include "fedq/claims/check.hpp"
#include "tally.hpp"

/// Walks from a case through its neighbours, for one claim, until a budget of work is spent.
namespace fedq::claims {

/// A case, with the tally of its first paths.
struct Tried {
  std::shared_ptr<const Source> source;
  Tally tally;
};

/// The simplest case that is found which refutes the claim by itself.
Tried shrink(const CheckRequest& request, const Claim& claim, Tried best);

/// The case of greatest ratio that is found, if there is another.
std::optional<AnyCase> summit_of(const CheckRequest& request, const Claim& claim, const Source& from);

inline constexpr Count paths_per_candidate = 12;

}  // namespace fedq::claims
