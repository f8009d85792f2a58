#pragma once

#include "fedq/episodic/algorithm.hpp"

// The other algorithms of the paper's Table 1. docs/rivals.md gives their sources and our own choices.
namespace fedq {

AlgorithmEntry fedq_advantage_entry();
AlgorithmEntry byzan_ucbvi_entry();
AlgorithmEntry fed_ucbvi_entry();

/// The names of their notes.
namespace note {
inline constexpr std::string_view stage = "stage";  // a triple closed a stage of `count` visits, with Q = `value`
inline constexpr std::string_view reference = "reference";  // a cell with `count` visits took `value` for its Vref
inline constexpr std::string_view request = "request";      // the server honoured an agent's request number `count`
}  // namespace note

}  // namespace fedq
