#pragma once

#include "fedq/claims/failing_run.hpp"

namespace fedq::reports {

/// A counterexample as text and tables for \input. It needs no package.
std::string to_latex(const claims::Claim& claim, const claims::Witness& witness,
                     const std::optional<claims::FailingRun>& run);

}  // namespace fedq::reports
