#pragma once

#include "fedq/mdp/model.hpp"
#include "fedq/sampling/random.hpp"

/// The models and counts that shrinking and climbing step to.
namespace fedq::claims {

std::vector<Tables<Rational>> simpler_models(const Tables<Rational>& mdp);
/// 1, half and one less, as far as they are smaller.
std::vector<Count> smaller_counts(Count count);

void mutate(Tables<Rational>& mdp, Random& random);
Count nudged(Count count, Count most, Random& random);

}  // namespace fedq::claims
