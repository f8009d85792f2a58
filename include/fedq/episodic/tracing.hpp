#pragma once

#include "fedq/episodic/simulation.hpp"
#include "fedq/trace/writer.hpp"

namespace fedq {

/// How finely a declared bonus is enclosed.
enum class Digits : std::uint8_t { of_doubles, fifty };

/// The parameters that a trace states, for an algorithm that stands in for its own. Refuses invalid ones.
Parameters parameters_of(const trace::Header& header, const Algorithm& algorithm, Digits digits = Digits::of_doubles);

/// The first line of a trace of so many rounds.
trace::Header header_of(const EpisodicMdp& mdp, const Parameters& parameters, Count rounds);

/// Writes path number `path` as a trace. It is played twice, so that the first line can say how many rounds follow, and
/// all can have one form of samples.
template <Ordered Number>
Totals<Number> write_trace(const EpisodicMdp& mdp, const Simulation<Number>& simulation, std::uint64_t seed, Count path,
                           const trace::Sink& write, Count most_rounds = limits::steps);

}  // namespace fedq
