#include "fedq/episodic/exhaustive.hpp"
#include "fedq/episodic/tracing.hpp"
#include "players.hpp"

namespace fedq::reports {
namespace {

constexpr Count default_episodes = 100'000;

template <Ordered Number>
std::string csv_row(Count path, const typename Simulation<Number>::Run& run, const RoundEnds& end,
                    const std::vector<double>& q_star) {
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  for (int triple = 0; triple < std::ssize(q_star); ++triple) {
    const double error = to_double(run.learner().q(triple)) - q_star[triple];
    least = std::min(least, error);
    most = std::max(most, error);
  }
  const auto& totals = run.totals();
  return fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", path, totals.rounds, totals.episodes,
                     to_double(totals.regret), totals.switches, totals.scalars, least, most, end.place.agent,
                     end.place.step, end.place.state, end.place.action, end.visits,
                     end.type > 0 ? std::to_string(end.type) : "");
}

template <Ordered Number>
Play paths_of(const EpisodicMdp& mdp, const Settings& settings, Sampling sampling, const RunRequest& request,
              bool has_csv) {
  Schedule schedule = request.schedule;
  if (request.has_worst_starts) schedule.adversary = worst_starts(mdp).adversary;
  const auto simulation = std::make_shared<const Simulation<Number>>(mdp, settings, sampling, std::move(schedule));
  TriggerType type_of = [](int, Count) { return 0; };
  std::vector<double> q_star;
  if (has_csv) {
    if (request.trigger_types && simulation->parameters().properties().paper_rate)
      type_of = request.trigger_types(mdp, simulation->parameters());
    for (const Rational& q : solve(mdp).q) q_star.push_back(to_double(q));
  }
  return [=, &mdp, &request](Count path, const Logs& logs) -> Json {
    Totals<Number> totals;
    const auto show = [&](const Learner<Number>& learner) {
      if (!logs.tables) return;
      std::vector<double> q(mdp.shape.triples());
      std::vector<double> v(mdp.shape.cells());
      for (int triple = 0; triple < std::ssize(q); ++triple) q[triple] = to_double(learner.q(triple));
      for (int cell = 0; cell < std::ssize(v); ++cell) v[cell] = to_double(learner.v(cell));
      logs.tables(path, mdp.shape, std::move(q), std::move(v));
    };
    if (logs.trace)
      totals = write_trace<Number>(mdp, *simulation, request.seed, path, logs.trace, request.most_rounds, show);
    if (!logs.trace || logs.csv) {
      auto run = simulation->start(Random(request.seed, path));
      std::optional<RoundEnds> ends;
      std::function<void(const Broadcast&, const Counts&)> watch;
      if (logs.csv) watch = std::ref(ends.emplace(mdp.shape, type_of));
      while (!run.is_over() && run.totals().rounds < request.most_rounds) {
        run.play_round(watch);
        if (ends) logs.csv(csv_row<Number>(path, run, *ends, q_star));
        if (logs.progress && run.totals().rounds % 1024 == 0)
          logs.progress(run.totals().episodes, simulation->parameters().t0 / mdp.shape.horizon);
      }
      totals = run.totals();
      if (!logs.trace) show(run.learner());
    }
    return {{"episodes", totals.episodes},
            {"rounds", totals.rounds},
            {"switches", totals.switches},
            {"scalars", totals.scalars},
            {"regret", result_value(totals.regret)}};
  };
}

Json exhaustive_result(const EpisodicMdp& mdp, const Settings& settings) {
  const ExactLaw law = exact_law(mdp, settings);
  Json rounds;
  for (const auto& [count, probability] : law.rounds) rounds[std::to_string(count)] = to_text(probability);
  return {{"expected_regret", to_text(law.mean_regret)},
          {"optimism_fails", to_text(law.optimism_fails)},
          {"rounds_law", rounds}};
}

}  // namespace

Player player_of(const EpisodicMdp& mdp, const RunRequest& request, bool has_csv) {
  const Schedule& schedule = request.schedule;
  claims::Case chosen{.settings = {.agents = schedule.speeds.empty() ? 2 : static_cast<int>(schedule.speeds.size()),
                                   .episodes = default_episodes}};
  apply(request.overrides, chosen);
  const Settings& settings = chosen.settings;
  const Parameters parameters = resolve(mdp.shape, settings);
  const bool exact = chosen.method != claims::Method::sampled;
  const bool exhaustive = chosen.method == claims::Method::exhaustive;
  const Sampling sampling =
      request.sampling.value_or(schedule.is_plain() && !request.has_worst_starts ? Sampling::leap : Sampling::step);
  const char* sampler = sampling == Sampling::leap ? "leap" : "step";
  Json shown{{"algorithm", settings.algorithm->name}, {"agents", settings.agents}, {"t0", parameters.t0}};
  for (const auto& [name, value] : parameters.tuning()) shown[name] = value;
  shown.update({{"delta", to_text(parameters.delta)},
                {"numbers", exact ? "exact" : "double"},
                {"sampler", exhaustive ? "exhaustive" : sampler}});
  Player player{.settings = std::move(shown),
                .csv_header =
                    "path,round,episodes,regret,switches,scalars,least_error,greatest_error,trigger_agent,trigger_step,"
                    "trigger_state,trigger_action,trigger_visits,trigger_type\n"};
  if (exhaustive) {
    player.prepare = [&mdp, settings]() -> Play {
      return [&mdp, settings](Count, const Logs&) { return exhaustive_result(mdp, settings); };
    };
    return player;
  }
  player.seconds = forecast_seconds(mdp, parameters, sampling, exact, request.most_rounds);
  player.prepare = [=, &mdp, &request] {
    return (exact ? paths_of<Rational> : paths_of<double>)(mdp, settings, sampling, request, has_csv);
  };
  return player;
}

}  // namespace fedq::reports
