#pragma once

#include "fedq/episodic/simulation.hpp"
#include "fedq/trace/writer.hpp"

namespace fedq {

trace::EpisodicHeader trace_header(const EpisodicMdp& mdp, const Parameters& parameters);

/// The parameters that a trace states. An algorithm of another name is taken for FedQ-Hoeffding. Refuses
/// invalid ones.
Parameters parameters_of(const trace::EpisodicHeader& header);

/// The trace line of the round that the server has just closed.
template <Ordered Number>
std::string trace_line(trace::RoundWriter& writer, const Server<Number>& server, const Counts& counts) {
  std::vector<Number> q;
  q.reserve(server.entries().size());
  for (const Entry<Number>& entry : server.entries()) q.push_back(entry.q);
  return writer.to_line<Number>(server.policy(), counts, q, server.values());
}

}  // namespace fedq
