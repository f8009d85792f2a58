#pragma once

#include "property.hpp"

namespace fedq::test {

/// A generated case, run for 1e9, 1e12 and 1e15 episodes: a ladder, for a claim that is an order alone.
struct Lengths {
  rc::Gen<claims::Case> cases;
};

/// As in property.hpp, on cases from any generator.
void require_holds(const std::string& id, const rc::Gen<claims::Case>& cases);
void require_holds(const std::string& id, const Lengths& lengths);

}  // namespace fedq::test
