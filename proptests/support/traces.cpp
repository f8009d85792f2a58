#include "traces.hpp"

#include <sstream>

#include "fedq/episodic/tracing.hpp"
#include "fedq/robust/simulation.hpp"
#include "property.hpp"

namespace fedq::test {
namespace {

template <Ordered Number>
EpisodicRun simulate(const claims::Case& of) {
  const Simulation<Number> simulation(of.mdp, of.settings);
  trace::RoundWriter writer(simulation.kernel(), any_random());
  EpisodicRun made{trace_header(of.mdp, simulation.parameters())};
  made.text = to_line(made.header);
  for (auto run = simulation.start(any_random()); !run.is_over();) {
    const Counts& counts = run.play_round();
    const Server<Number>& server = run.server();
    made.text += trace_line(writer, server, counts);
    trace::Round& round = made.rounds.emplace_back(trace::Round{server.policy(), counts});
    for (const Entry<Number>& entry : server.entries()) round.q.emplace_back(Rational(entry.q));
    for (int cell = 0; cell < of.mdp.shape.cells(); ++cell) round.v.emplace_back(Rational(server.values()[cell]));
  }
  return made;
}

template <Ordered Number>
RobustRun simulate(const claims::RobustCase& of) {
  const robust::Simulation<Number> simulation(of.mdp, of.settings);
  RobustRun made{simulation.trace_header()};
  made.text = to_line(made.header);
  for (auto run = simulation.start(any_random()); !run.is_over();) {
    const trace::Epoch<Number>& played = run.play_epoch(true);
    made.text += to_line(of.mdp.shape, played);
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
  Run run{std::get<decltype(Run::header)>(reader.header()), {}, text};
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
