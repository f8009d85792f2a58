#include <bit>

#include "episodic/path_tracer.hpp"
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
void show_tables(const Learner<Number>& learner, const Shape& shape, Count path, const Logs& logs) {
  std::vector<double> q(shape.triples());
  std::vector<double> v(shape.cells());
  for (int triple = 0; triple < std::ssize(q); ++triple) q[triple] = to_double(learner.q(triple));
  for (int cell = 0; cell < std::ssize(v); ++cell) v[cell] = to_double(learner.v(cell));
  logs.tables(path, shape, std::move(q), std::move(v));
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
  return [=, &mdp, &request](Count path, const Logs& logs, Forecast::Meter& meter) -> Json {
    PathTracer tracer(*simulation, request.seed, path);
    // The run ends before its replay starts, so that one copy of a user's program serves both.
    const Totals<Number> totals = [&] {
      auto run = simulation->start(Random(request.seed, path));
      const Totals<Number>& so_far = run.totals();
      std::optional<RoundEnds> ends;
      std::function<void(const Broadcast&, const Counts&)> watch;
      if (logs.csv) watch = std::ref(ends.emplace(mdp.shape, type_of));
      if (logs.trace) meter.expect_replay();
      std::size_t line_size = 0;
      const double per_agent = 1.0 / simulation->parameters().agents;
      while (!run.is_over() && so_far.rounds < request.most_rounds) {
        const Counts& counts = run.play_round(watch);
        if (logs.trace) {
          tracer.watch(counts);
          if (so_far.rounds >= 8 && std::has_single_bit<std::uint64_t>(so_far.rounds))
            line_size = tracer.line_size(run, counts);
          meter.add_bytes(line_size);
        }
        if (ends) meter.write(logs.csv, csv_row<Number>(path, run, *ends, q_star));
        meter.reach(static_cast<double>(so_far.rounds), static_cast<double>(so_far.episodes) * per_agent);
      }
      if (logs.tables) show_tables(run.learner(), mdp.shape, path, logs);
      return so_far;
    }();
    if (logs.trace) {
      meter.begin_replay();
      tracer.write(mdp, logs.trace,
                   [&](Count done, Count all) { meter.show(static_cast<double>(done) / static_cast<double>(all)); });
    }
    return {{"episodes", totals.episodes},
            {"rounds", totals.rounds},
            {"switches", totals.switches},
            {"scalars", totals.scalars},
            {"regret", result_value(totals.regret)}};
  };
}

Json exhaustive_result(const EpisodicMdp& mdp, const Settings& settings, const Progress& progress) {
  const ExactLaw law = exact_law(mdp, settings, progress);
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
      return [&mdp, settings](Count, const Logs& logs, Forecast::Meter&) {
        return exhaustive_result(mdp, settings, logs.progress);
      };
    };
    return player;
  }
  const bool can_leap = sampling == Sampling::step && schedule.is_plain() && !request.has_worst_starts;
  player.workload = {.paths = request.end - request.first,
                     .course =
                         [=, &mdp, most_rounds = request.most_rounds] {
                           Course course = course_of(mdp, parameters, sampling);
                           course.most_rounds = static_cast<double>(most_rounds);
                           course.is_exact = exact;
                           return course;
                         },
                     .remedy = exact ? "use `numbers` double" : (can_leap ? "use `sampler` leap" : "")};
  player.prepare = [=, &mdp, &request] {
    return (exact ? paths_of<Rational> : paths_of<double>)(mdp, settings, sampling, request, has_csv);
  };
  return player;
}

}  // namespace fedq::reports
