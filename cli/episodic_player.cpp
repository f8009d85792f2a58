#include "fedq/catalogue/curves.hpp"
#include "fedq/episodic/exhaustive.hpp"
#include "fedq/episodic/tracing.hpp"
#include "learner_options.hpp"
#include "players.hpp"

namespace fedq::cli {
namespace {

using reports::Json;

constexpr Count default_episodes = 100'000;

Schedule read_schedule(const EpisodicMdp& mdp, const Arguments& arguments) {
  Schedule schedule =
      arguments.choice("--starts", std::array{"random"sv, "adversarial"sv}) == 1 ? worst_starts(mdp) : Schedule();
  schedule.speeds = arguments.small_counts("--speeds", 1, 1000);
  return schedule;
}

template <Ordered Number>
class EpisodicPaths {
 public:
  EpisodicPaths(const EpisodicMdp& mdp, const Settings& settings, Sampling sampling, Schedule schedule,
                Count most_rounds, const Arguments& arguments)
      : mdp_(mdp),
        simulation_(mdp, settings, sampling, std::move(schedule)),
        most_rounds_(most_rounds),
        seed_(arguments.seed()) {
    if (arguments.has("--csv")) ends_.emplace(mdp, simulation_.parameters());
  }

  [[nodiscard]] Json play(Count path, const Logs& logs) const {
    const Parameters& parameters = simulation_.parameters();
    trace::RoundWriter writer(simulation_.kernel(), Random(seed_, path, 1));
    if (logs.trace != nullptr) {
      // The path is played twice, so that the first line can say how many rounds a whole trace has.
      trace::EpisodicHeader header = trace_header(mdp_, parameters);
      header.rounds = simulation_.play(Random(seed_, path), most_rounds_).rounds;
      logs.trace->write(to_line(header));
    }
    auto run = simulation_.start(Random(seed_, path));
    const Totals<Number>& totals = run.totals();
    while (!run.is_over() && totals.rounds < most_rounds_) {
      const Counts& counts = run.play_round();
      if (logs.trace != nullptr) logs.trace->write(trace_line(writer, run.server(), counts));
      if (logs.csv != nullptr) logs.csv->write(csv_row(path, run, counts));
      if (logs.progress != nullptr && totals.rounds % 1024 == 0)
        (*logs.progress)(totals.episodes, parameters.t0 / mdp_.shape.horizon);
    }
    return {{"episodes", totals.episodes},
            {"rounds", totals.rounds},
            {"switches", totals.switches},
            {"scalars", totals.scalars},
            {"regret", result_value(totals.regret)}};
  }

 private:
  [[nodiscard]] std::string csv_row(Count path, const Simulation<Number>::Run& run, const Counts& counts) const {
    const Shape shape = mdp_.shape;
    const auto& totals = run.totals();
    const auto end = ends_.value().find(run.server(), counts);
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    for (int triple = 0; triple < shape.triples(); ++triple) {
      const double error =
          to_double(run.server().entries()[triple].q) - to_double(ends_.value().facts().q_star[triple]);
      least = std::min(least, error);
      most = std::max(most, error);
    }
    return fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", path, totals.rounds, totals.episodes,
                       to_double(totals.regret), totals.switches, totals.scalars, least, most, end.agent,
                       end.triple / shape.pairs(), end.triple / shape.actions % shape.states,
                       end.triple % shape.actions, end.visits, end.type > 0 ? std::to_string(end.type) : "");
  }

  const EpisodicMdp& mdp_;
  Simulation<Number> simulation_;
  Count most_rounds_;
  std::uint64_t seed_;
  std::optional<experiments::RoundEnds> ends_;
};

Json exhaustive_result(const EpisodicMdp& mdp, const Settings& settings) {
  const ExactLaw law = exact_law(mdp, settings);
  Json rounds;
  for (const auto& [count, probability] : law.rounds) rounds[std::to_string(count)] = to_text(probability);
  return {{"expected_regret", to_text(law.mean_regret)},
          {"optimism_fails", to_text(law.optimism_fails)},
          {"rounds_law", rounds}};
}

}  // namespace

Player episodic_player(const EpisodicMdp& mdp, const Arguments& arguments, Count paths) {
  Schedule schedule = read_schedule(mdp, arguments);
  claims::Case chosen{.settings = {.agents = schedule.speeds.empty() ? 2 : static_cast<int>(schedule.speeds.size()),
                                   .episodes = default_episodes}};
  apply(read_overrides(arguments), chosen);
  const Settings& settings = chosen.settings;
  const Parameters parameters = resolve(mdp.shape, settings);
  const bool exact = chosen.method != claims::Method::sampled;
  const std::string sampler = arguments.text("--sampler").value_or(schedule.is_plain() ? "leap" : "step");
  Player player{.settings = {{"algorithm", name_of(settings.algorithm)},
                             {"agents", settings.agents},
                             {"t0", parameters.t0},
                             {"c", to_text(parameters.c)},
                             {"iota", to_text(parameters.iota)},
                             {"delta", to_text(parameters.delta)},
                             {"numbers", exact ? "exact" : "double"},
                             {"sampler", sampler}},
                .csv_header =
                    "path,round,episodes,regret,switches,scalars,least_error,greatest_error,trigger_agent,trigger_step,"
                    "trigger_state,"
                    "trigger_action,trigger_visits,trigger_type\n"};
  for (const std::string name : {"starts", "speeds", "max-rounds"}) {
    if (const auto value = arguments.text("--" + name)) player.settings[name] = *value;
  }
  if (chosen.method == claims::Method::exhaustive) {
    arguments.forbid({"--trace", "--path", "--shard"}, "to the exhaustive sampler");
    player.play = [&mdp, settings](Count, const Logs&) { return exhaustive_result(mdp, settings); };
    return player;
  }

  const Sampling sampling = sampler == "step" ? Sampling::step : Sampling::leap;
  const Count most_rounds = arguments.count("--max-rounds", 1, limits::steps).value_or(limits::steps);
  std::string remedy = "lower --episodes or --paths, stop early with --max-rounds";
  if (exact) remedy += ", use --numbers double";
  if (sampling == Sampling::step) remedy += ", use --sampler leap";
  require_affordable(static_cast<double>(paths) * forecast_seconds(mdp, parameters, sampling, exact, most_rounds),
                     remedy, arguments);
  const auto with = [&]<Ordered Number>(std::type_identity<Number>) {
    const auto shared = std::make_shared<const EpisodicPaths<Number>>(mdp, settings, sampling, std::move(schedule),
                                                                      most_rounds, arguments);
    player.play = [shared](Count path, const Logs& logs) { return shared->play(path, logs); };
  };
  exact ? with(std::type_identity<Rational>()) : with(std::type_identity<double>());
  return player;
}

}  // namespace fedq::cli
