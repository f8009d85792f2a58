#include "fedq/episodic/tracing.hpp"

namespace fedq {

trace::EpisodicHeader trace_header(const EpisodicMdp& mdp, const Parameters& parameters) {
  const bool is_variant = parameters.variant.has_bonus() || parameters.variant.trigger;
  return {.algorithm = is_variant ? "variant" : std::string(name_of(parameters.algorithm)),
          .agents = parameters.agents,
          .c = parameters.c,
          .iota = parameters.iota,
          .delta = parameters.delta,
          .t0 = parameters.t0,
          .mdp = mdp};
}

Parameters parameters_of(const trace::EpisodicHeader& header) {
  validate(header.mdp);
  require_unit_rewards(header.mdp);
  Parameters parameters{.shape = header.mdp.shape,
                        .algorithm = find_algorithm(header.algorithm).value_or(Algorithm::fedq_hoeffding),
                        .agents = header.agents,
                        .t0 = header.t0.value_or(0),
                        .delta = header.delta.value_or(Settings().delta),
                        .c = header.c,
                        .iota = header.iota};
  validate(parameters);
  return parameters;
}

}  // namespace fedq
