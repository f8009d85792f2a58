#include "traces.hpp"

#include <sstream>

#include "fedq/episodic/tracing.hpp"
#include "fedq/robust/server.hpp"
#include "fedq/robust/simulation.hpp"
#include "property.hpp"

namespace fedq::test {
namespace {

template <Ordered Number>
EpisodicRun simulate(const claims::Case& of) {
  const Simulation<Number> simulation(of.mdp, of.settings);
  const Parameters& p = simulation.parameters();
  EpisodicRun made{header_of(of.mdp, p, 0)};
  made.header.rounds.reset();
  const std::uint64_t seed = any_random().bits();
  write_trace(of.mdp, simulation, seed, 0, [&](std::string_view text) { made.text += text; });
  for (auto run = simulation.start(Random(seed, 0)); !run.is_over();) {
    const Counts& counts = run.play_round();
    trace::Round& round = made.rounds.emplace_back(trace::Round{run.policy(), counts});
    for (int triple = 0; triple < p.shape.triples(); ++triple) round.q.emplace_back(Rational(run.learner().q(triple)));
    for (int cell = 0; cell < p.shape.cells(); ++cell) round.v.emplace_back(Rational(run.learner().v(cell)));
  }
  return made;
}

template <Ordered Number>
RobustRun simulate(const claims::RobustCase& of) {
  const robust::Simulation<Number> simulation(of.mdp, of.settings);
  const robust::Parameters& p = simulation.parameters();
  RobustRun made{{.algorithm = std::string(trace::robust_algorithm),
                  .agents = p.agents,
                  .alpha = p.alpha,
                  .buckets = robust::deal_buckets(p.agents, p.buckets),
                  .q0 = p.q0,
                  .mdp = of.mdp}};
  const Random random = any_random();
  simulation.write_trace(random, [&](std::string_view text) { made.text += text; });
  for (auto run = simulation.start(random); !run.is_over();) {
    const trace::Epoch<Number>& played = run.play_epoch(true);
    trace::Epoch<Real>& epoch = made.epochs.emplace_back(trace::Epoch<Real>{.counts = played.counts});
    for (const Number& q : played.q) epoch.q.emplace_back(Rational(q));
    for (const auto& of_pair : played.messages) {
      auto& messages = epoch.messages.emplace_back();
      for (const auto& sent : of_pair) messages.push_back({sent.is_finite() ? Rational(sent.value) : 0, sent.kind});
    }
  }
  return made;
}

template <std::movable Run, std::default_initializable Line>
Run read(const std::string& text, bool exact_decimals, std::vector<Line> Run::* lines) {
  std::istringstream stream(text);
  trace::Reader reader(stream, "generated");
  if (exact_decimals) reader.keep_decimals_exact();
  Run run{reader.header(), {}, text};
  for (Line line; reader.next(line);) (run.*lines).push_back(line);
  return run;
}

}  // namespace

EpisodicRun traced(const claims::Case& of) {
  return of.method == exact ? simulate<Rational>(of) : simulate<double>(of);
}

RobustRun traced(const claims::RobustCase& of) {
  return of.method == exact ? simulate<Rational>(of) : simulate<double>(of);
}

EpisodicRun read_episodic(const std::string& text, bool exact_decimals) {
  return read(text, exact_decimals, &EpisodicRun::rounds);
}

RobustRun read_robust(const std::string& text, bool exact_decimals) {
  return read(text, exact_decimals, &RobustRun::epochs);
}

}  // namespace fedq::test
