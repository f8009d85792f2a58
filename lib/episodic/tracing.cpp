#include "fedq/episodic/tracing.hpp"

#include "fedq/core/progress.hpp"
#include "fedq/trace/formula.hpp"
#include "path_tracer.hpp"

namespace fedq {
namespace {

void require_keys(const trace::Header& header, const Algorithm& algorithm) {
  for (const auto& [key, value] : header.own) {
    if (algorithm->has(key)) continue;
    std::vector<std::string_view> known = algorithm->parameter_names();
    known.insert(known.end(), trace::episodic_keys.begin(), trace::episodic_keys.end());
    refuse("{}: unknown key {}{}", header.place, quote(key), did_you_mean(key, known));
  }
  for (const auto& [key, is_missing] : {std::pair{"c", algorithm->default_c && !header.c},
                                        {"iota", algorithm->default_iota && !header.iota},
                                        {"t0", algorithm->reads_t0_and_delta && !header.t0},
                                        {"delta", algorithm->reads_t0_and_delta && !header.delta}}) {
    if (is_missing) refuse("{}: {} needs the key {}", header.place, algorithm->name, quote(key));
  }
}

/// The formula sees only what the paper's bonuses see, so it cannot be fitted to the Q of each triple.
Variant declared_variant(const trace::Header& header, bool fine) {
  const trace::Declared& declared = header.declared;
  if (declared.bonus.empty()) return {};
  constexpr std::array<std::string_view, 10> names{"t", "h", "step", "H", "S", "A", "M", "c", "iota", "variance"};
  const auto blamed = [place = fmt::format("{}, {}", header.place, declared.bonus_key())](auto work) {
    try {
      return work();
    } catch (const InputError& error) {
      refuse("{}: {}", place, error.what());
    }
  };
  const trace::Formula formula = blamed([&] { return trace::parse_formula(declared.bonus, names); });
  const auto bonus = [=](const BonusInput& in) {
    std::array<Real, names.size()> values{in.visits,        in.step + 1, in.step, in.shape.horizon, in.shape.states,
                                          in.shape.actions, in.agents,   in.c,    in.iota,          in.variance};
    for (Real& value : values) value = fine ? value : Real(value.bracket());
    return blamed([&] {
      Real result = formula(values);
      if (!is_finite(result)) refuse("the formula is not finite at t = {}", in.visits);
      return result;
    });
  };
  return declared.is_cumulative ? Variant{.cumulative_bonus = bonus} : Variant{.bonus_per_visit = bonus};
}

template <Ordered Number>
std::string last_round(trace::RoundWriter& writer, const Shape& shape, const typename Simulation<Number>::Run& run,
                       const Counts& counts) {
  std::vector<Number> q(shape.triples());
  std::vector<Number> v(shape.cells());
  for (int triple = 0; triple < std::ssize(q); ++triple) q[triple] = run.learner().q(triple);
  for (int cell = 0; cell < std::ssize(v); ++cell) v[cell] = run.learner().v(cell);
  return writer.to_line<Number>(run.policy(), counts, q, v);
}

}  // namespace

Parameters parameters_of(const trace::Header& header, const Algorithm& algorithm, Digits digits) {
  if (!header.is_episodic()) refuse("{} needs an episodic model", algorithm->name);
  const auto& mdp = std::get<EpisodicMdp>(header.mdp);
  validate(mdp);
  if (!algorithm->properties.paper_rate && (header.declared.has_start() || !header.declared.bonus.empty()))
    refuse("{}: only FedQ and UCB can declare starting values or a bonus, not {}", header.place, algorithm->name);
  require_keys(header, algorithm);
  Parameters parameters{mdp.shape,
                        algorithm,
                        header.agents,
                        header.t0.value_or(0),
                        header.delta.value_or(Settings().delta),
                        header.c.value_or(0),
                        header.iota.value_or(0),
                        declared_variant(header, digits == Digits::fifty)};
  try {
    complete(parameters, header.own);
  } catch (const InputError& error) {  // which names keys here, and no settings
    std::string message = error.what();
    std::ranges::replace(message, '`', '"');
    refuse("{}: {}", header.place, message);
  }
  return parameters;
}

trace::Header header_of(const EpisodicMdp& mdp, const Parameters& parameters, Count rounds) {
  const Parameters& p = parameters;
  return {.algorithm = p.variant.has_bonus() || p.variant.trigger ? "variant" : p.algorithm->name,
          .agents = p.agents,
          .c = p.algorithm->default_c ? std::optional(p.c) : std::nullopt,
          .iota = p.algorithm->default_iota ? std::optional(p.iota) : std::nullopt,
          .delta = p.delta,
          .t0 = p.t0,
          .own = p.own,
          .mdp = mdp,
          .rounds = rounds};
}

template <Ordered Number>
void PathTracer<Number>::watch(const Counts& counts) {
  ++rounds_;
  if (form_ == trace::SampleForm::episodes && !trace::lists_episodes(counts, simulation_->parameters().shape))
    form_ = trace::SampleForm::counts;
}

template <Ordered Number>
std::size_t PathTracer<Number>::line_size(const Run& run, const Counts& counts) const {
  trace::RoundWriter writer(simulation_->kernel(), Random(seed_, path_, 1), form_);
  return last_round<Number>(writer, simulation_->parameters().shape, run, counts).size();
}

template <Ordered Number>
void PathTracer<Number>::write(const EpisodicMdp& mdp, const trace::Sink& sink, const Progress& progress) const {
  sink(trace::to_line(header_of(mdp, simulation_->parameters(), rounds_)));
  trace::RoundWriter writer(simulation_->kernel(), Random(seed_, path_, 1), form_);
  for (Run run = simulation_->start(Random(seed_, path_)); run.totals().rounds < rounds_;) {
    throw_if_cancelled();
    const Counts& counts = run.play_round();
    sink(last_round<Number>(writer, mdp.shape, run, counts));
    if (progress) progress(run.totals().rounds, rounds_);
  }
}

template class PathTracer<double>;
template class PathTracer<Rational>;

template <Ordered Number>
Totals<Number> write_trace(const EpisodicMdp& mdp, const Simulation<Number>& simulation, std::uint64_t seed, Count path,
                           const trace::Sink& write, Count most_rounds) {
  PathTracer tracer(simulation, seed, path);
  auto run = simulation.start(Random(seed, path));
  while (!run.is_over() && run.totals().rounds < most_rounds) tracer.watch(run.play_round());
  tracer.write(mdp, write);
  return run.totals();
}

template Totals<double> write_trace(const EpisodicMdp&, const Simulation<double>&, std::uint64_t, Count,
                                    const trace::Sink&, Count);
template Totals<Rational> write_trace(const EpisodicMdp&, const Simulation<Rational>&, std::uint64_t, Count,
                                      const trace::Sink&, Count);

}  // namespace fedq
