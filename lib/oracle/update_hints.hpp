#pragma once

#include "findings.hpp"

namespace fedq::oracle {

/// Fills in the equation, its inputs and a hint, for a divergence that has its `expected` and `found`.
void explain_update(const RoughTuning& tuning, const Slips& slips, const UpdateInputs& inputs, Divergence& divergence);

}  // namespace fedq::oracle
