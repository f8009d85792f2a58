#include "fedq/episodic/tracing.hpp"

namespace fedq {

Parameters parameters_of(const trace::Header& header, const Algorithm& algorithm) {
  if (!header.is_episodic()) refuse("{} needs an episodic model", algorithm->name);
  const auto& mdp = std::get<EpisodicMdp>(header.mdp);
  validate(mdp);
  require_unit_rewards(mdp);
  Parameters parameters{
      mdp.shape, algorithm,  header.agents, header.t0.value_or(0), header.delta.value_or(Settings().delta),
      header.c,  header.iota};
  validate(parameters);
  return parameters;
}

trace::Header header_of(const EpisodicMdp& mdp, const Parameters& parameters, Count rounds) {
  const Parameters& p = parameters;
  return {.algorithm = p.variant.has_bonus() || p.variant.trigger ? "variant" : p.algorithm->name,
          .agents = p.agents,
          .c = p.c,
          .iota = p.iota,
          .delta = p.delta,
          .t0 = p.t0,
          .mdp = mdp,
          .rounds = rounds};
}

template <Ordered Number>
Totals<Number> write_trace(const EpisodicMdp& mdp, const Simulation<Number>& simulation, std::uint64_t seed, Count path,
                           const trace::Sink& write, Count most_rounds) {
  const Parameters& p = simulation.parameters();
  Totals<Number> totals = simulation.play(Random(seed, path), most_rounds);
  const Count rounds = totals.rounds;
  write(trace::to_line(header_of(mdp, p, rounds)));
  trace::RoundWriter writer(simulation.kernel(), Random(seed, path, 1));
  std::vector<Number> q(p.shape.triples());
  std::vector<Number> v(p.shape.cells());
  for (auto run = simulation.start(Random(seed, path)); run.totals().rounds < rounds;) {
    const Counts& counts = run.play_round();
    for (int triple = 0; triple < std::ssize(q); ++triple) q[triple] = run.learner().q(triple);
    for (int cell = 0; cell < std::ssize(v); ++cell) v[cell] = run.learner().v(cell);
    write(writer.to_line<Number>(run.policy(), counts, q, v));
  }
  return totals;
}

template Totals<double> write_trace(const EpisodicMdp&, const Simulation<double>&, std::uint64_t, Count,
                                    const trace::Sink&, Count);
template Totals<Rational> write_trace(const EpisodicMdp&, const Simulation<Rational>&, std::uint64_t, Count,
                                      const trace::Sink&, Count);

}  // namespace fedq
