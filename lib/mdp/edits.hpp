#pragma once

#include <functional>

#include "fedq/mdp/model.hpp"

/// The models that shrinking and climbing step to.
namespace fedq {

std::vector<Tables<Rational>> simpler_models(const Tables<Rational>& mdp);

/// One random change. `below(n)` draws from 0 to n - 1.
void mutate(Tables<Rational>& mdp, const std::function<int(int)>& below);

}  // namespace fedq
