#include "fedq/robust/agent.hpp"
#include "fedq/robust/simulation.hpp"
#include "players.hpp"

namespace fedq::reports {
namespace {

template <Ordered Number>
Json play(const robust::Simulation<Number>& simulation, Count path, Random random, const Logs& logs,
          Forecast::Meter& meter) {
  const robust::Parameters& parameters = simulation.parameters();
  if (logs.trace) logs.trace(simulation.trace_header(parameters.epochs));
  auto run = simulation.start(random);
  for (Count round = 1; !run.is_over(); ++round) {
    const auto reach = [&](Count pairs, Count all) {
      const double epochs = static_cast<double>(round - 1) + static_cast<double>(pairs) / static_cast<double>(all);
      meter.reach(epochs, epochs);
    };
    // The first epoch alone may be too long, so it is measured as it goes.
    const trace::Epoch<Number>& epoch = run.play_epoch(bool(logs.trace), round == 1 ? Progress(reach) : Progress());
    if (logs.trace) meter.write(logs.trace, run.trace_line());
    if (logs.tables && run.is_over() && !run.has_diverged()) {
      std::vector<double> q(epoch.q.size());
      std::ranges::transform(epoch.q, q.begin(), [](const Number& x) { return to_double(x); });
      logs.tables(path, parameters.shape, q, robust::greedy_values(parameters.shape, q));
    }
    if (logs.csv) {
      const auto totals = run.totals();
      meter.write(
          logs.csv,
          fmt::format("{},{},{},{},{}\n", path, round, round * parameters.epoch_length, totals.scalars,
                      run.has_diverged() ? std::numeric_limits<double>::infinity() : to_double(totals.error.value)));
    }
    reach(1, 1);
  }
  const robust::Totals<Number> totals = run.totals();
  return {{"rounds", totals.rounds},
          {"scalars", totals.scalars},
          {"error", totals.error.is_finite() ? result_value(totals.error.value) : Json("inf")}};
}

template <Ordered Number>
Play epochs_of(const DiscountedMdp& mdp, const robust::Settings& settings, std::uint64_t seed) {
  const auto simulation = std::make_shared<const robust::Simulation<Number>>(mdp, settings);
  const auto bound = simulation->bound();
  return [simulation, seed, shown = bound ? Json(bound->bracket().high) : Json()](Count path, const Logs& logs,
                                                                                  Forecast::Meter& meter) {
    Json result = play(*simulation, path, Random(seed, path), logs, meter);
    result["bound"] = shown;
    return result;
  };
}

}  // namespace

Player player_of(const DiscountedMdp& mdp, const RunRequest& request, bool /*has_csv*/) {
  claims::RobustCase chosen{.settings = {.agents = 10}};
  apply(request.overrides, chosen);
  const robust::Settings& settings = chosen.settings;
  const robust::Parameters parameters = resolve(mdp, settings);
  const bool exact = chosen.method == claims::Method::exact;
  return {.settings = {{"algorithm", trace::robust_algorithm},
                       {"agents", parameters.agents},
                       {"samples", parameters.samples},
                       {"byzantine", parameters.byzantine},
                       {"attack", parameters.byzantine > 0 ? settings.attack.name() : "none"},
                       {"aggregator", settings.aggregator.name()},
                       {"buckets", parameters.buckets},
                       {"c1", to_text(settings.c1)},
                       {"alpha", to_text(parameters.alpha)},
                       {"delta", to_text(parameters.delta)},
                       {"numbers", exact ? "exact" : "double"}},
          .csv_header = "path,round,samples,scalars,error\n",
          .workload = {.paths = request.end - request.first,
                       .course = [epochs = parameters.epochs,
                                  exact] { return Course{.episodes = static_cast<double>(epochs), .is_exact = exact}; },
                       .remedy = exact ? "use `numbers` double" : "",
                       .has_episodes = false},
          .prepare = [&mdp, settings, exact, seed = request.seed] {
            return (exact ? epochs_of<Rational> : epochs_of<double>)(mdp, settings, seed);
          }};
}

}  // namespace fedq::reports
