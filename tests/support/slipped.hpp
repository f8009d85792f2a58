#pragma once

#include "faults.hpp"

/// A learner for each id on the oracle's list of slips. They are the reference with a change, and share no code with
/// that list.
namespace fedq::test {

/// The fault that is this slip, or `none`.
Fault fault_called(std::string_view id);

/// The reference itself, if the slip is not in its server.
std::unique_ptr<Reference> slipped_learner(std::string_view id, bool bernstein, const EpisodicMdp& mdp, int agents,
                                           double c, double iota);

}  // namespace fedq::test
