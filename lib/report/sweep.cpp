#include "fedq/report/sweep.hpp"

#include <deque>
#include <set>

#include "axis.hpp"
#include "fedq/core/parallel.hpp"
#include "players.hpp"

namespace fedq::reports {
namespace {

constexpr Count most_swept_paths = 10'000'000;  // of all points together, since their results are held

bool has_one_agent(const Algorithm& algorithm) { return algorithm->properties.one_agent; }

/// Whether the algorithm keeps its one agent, whatever the others have.
bool is_baseline(const SweepRequest& request, std::size_t series) {
  return !std::ranges::all_of(request.algorithms, has_one_agent) && has_one_agent(request.algorithms[series]);
}

bool any_has(const SweepRequest& request, std::string_view parameter) {
  return std::ranges::any_of(request.algorithms, [&](const Algorithm& each) { return each->has(parameter); });
}

/// A parameter goes to those of the algorithms that have it. One that none has stays, and is refused.
void drop_others_tuning(const SweepRequest& request, const Algorithm& algorithm, claims::Overrides& overrides) {
  const auto is_others = [&](std::string_view name) { return !algorithm->has(name) && any_has(request, name); };
  if (is_others("c")) overrides.c.reset();
  if (is_others("iota")) overrides.iota.reset();
  std::erase_if(overrides.own, [&](const auto& given) { return is_others(given.first); });
}

RunRequest run_at(const SweepRequest& request, std::size_t series, const Rational& value) {
  const Axis& axis = request.axis;
  RunRequest run = request.run;
  claims::Overrides& overrides = run.overrides;
  if (axis.name == "agents") set_swept(overrides.agents, axis, value, 1, limits::agents);
  if (axis.name == "episodes") set_swept(overrides.episodes, axis, value, 1, limits::episodes);
  if (axis.name == "samples") set_swept(overrides.samples, axis, value, 1, limits::episodes);
  if (axis.name == "byzantine") set_swept(overrides.byzantine, axis, value, 0, limits::agents);
  if (!request.algorithms.empty()) overrides.algorithm = request.algorithms[series];
  if (!request.algorithms.empty()) drop_others_tuning(request, request.algorithms[series], overrides);
  if (is_baseline(request, series)) {
    overrides.agents = 1;
    run.schedule.speeds.clear();
    std::erase_if(run.shown, [](const auto& setting) { return setting.first == "speeds"; });
  }
  return run;
}

void validate_sweep(const std::vector<LoadedMdp>& models, const SweepRequest& request) {
  const Axis& axis = request.axis;
  const RunRequest& run = request.run;
  validate_axis(axis);
  if (models.size() != (is_of_the_run(axis) ? 1 : axis.values.size()))
    refuse("a sweep needs a model for each value, or just one if it is over a setting of the run");
  const bool is_episodic = std::holds_alternative<EpisodicMdp>(models.front().mdp);
  if (std::ranges::any_of(models,
                          [&](const LoadedMdp& each) { return each.mdp.index() != models.front().mdp.index(); }))
    refuse("the models of a sweep must be all episodic or all discounted");
  if (is_episodic && (axis.name == "samples" || (axis.name == "byzantine" && !any_has(request, axis.name))))
    refuse("a sweep over {} needs a discounted model; give `discount` G", axis.name);
  const bool has_byzantine = is_episodic && (axis.name == "byzantine" || run.overrides.byzantine);
  if (has_byzantine && !run.overrides.agents && run.schedule.speeds.empty() && axis.name != "agents")
    refuse("give `agents`, so that every point of a sweep with Byzantine agents has as many");
  if (!is_episodic && (axis.name == "episodes" || !request.algorithms.empty()))
    refuse("episodes and their algorithms need an episodic model; give `horizon` H");
  if (axis.name == "agents" && !run.schedule.speeds.empty())
    refuse("`speeds` fixes the number of agents, which is swept");
  if (run.overrides.method == claims::Method::exhaustive)
    refuse("a sweep needs paths, and the exhaustive sampler has none");
  std::set<std::string> names;
  for (const Algorithm& algorithm : request.algorithms) {
    if (!names.insert(algorithm->name).second) refuse("the algorithm {} is given twice", quote(algorithm->name));
  }
  const Count most = most_swept_paths / std::ssize(axis.values) / std::max<Count>(1, std::ssize(names));
  if (run.first < 0 || run.end <= run.first || run.end - run.first > most)
    refuse("`paths` must be from 1 to {} in a sweep of this size", most);
}

/// One algorithm at one value.
struct SweptPoint {
  std::size_t series = 0;
  std::size_t value = 0;
  RunRequest run;
  Player player;
  Play play;
};

Given settings_of(const SweptPoint& point) {
  Given settings;
  for (const auto& [name, value] : point.player.settings.items()) {
    if (name != "algorithm") settings.emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
  }
  settings.insert(settings.end(), point.run.shown.begin(), point.run.shown.end());
  return settings;
}

void add_note(Sweep& sweep, const std::string& note) {
  if (std::ranges::count(sweep.notes, note) == 0) sweep.notes.push_back(note);
}

void summarise(Sweep& sweep, const SweepRequest& request) {
  std::vector<double> values;
  values.reserve(sweep.axis.values.size());
  for (const Rational& value : sweep.axis.values) values.push_back(to_double(value));
  for (std::size_t index = 0; SweepSeries & series : sweep.series) {
    const bool is_single = is_baseline(request, index++);
    if (is_single) add_note(sweep, series.algorithm + " has one agent throughout");
    if (any_has(request, "byzantine") && !request.algorithms[index - 1]->has("byzantine") &&
        (request.run.overrides.byzantine || sweep.axis.name == "byzantine"))
      add_note(sweep, series.algorithm + " has no Byzantine agents");
    for (Measure& measure : series.measures) {
      for (const std::vector<double>& paths : measure.results) {
        measure.spreads.push_back(spread_of(paths));
        if (measure.name == "rounds" && std::ranges::max(paths) >= static_cast<double>(request.run.most_rounds))
          add_note(sweep, fmt::format("paths of {} were stopped at the limit on rounds", series.algorithm));
      }
      measure.exponent = is_single && sweep.axis.name == "agents" ? Exponent{.reason = "it has one agent"}
                                                                  : fit_exponent(values, measure.results, sweep.seed);
    }
  }
}

}  // namespace

Sweep sweep(const std::vector<LoadedMdp>& models, const SweepRequest& request) {
  validate_sweep(models, request);
  const Axis& axis = request.axis;
  const Count paths = request.run.end - request.run.first;
  Sweep result{.axis = axis, .seed = request.run.seed, .paths = paths, .notes = request.run.notes};
  for (const LoadedMdp& model : models) {
    for (const std::string& note : model.notes) add_note(result, note);
  }

  const bool is_episodic = std::holds_alternative<EpisodicMdp>(models.front().mdp);
  const std::vector blank(axis.values.size(), std::vector<double>(paths));
  std::deque<SweptPoint> points;  // a player refers to its run, which must not move
  std::vector<Workload> workloads;
  for (std::size_t series = 0; series < std::max<std::size_t>(1, request.algorithms.size()); ++series) {
    SweepSeries& row = result.series.emplace_back();
    for (const char* name : {is_episodic ? "regret" : "error", "rounds", "scalars"})
      row.measures.push_back({name, blank});
    for (std::size_t value = 0; value < axis.values.size(); ++value) {
      SweptPoint& point = points.emplace_back(SweptPoint{series, value});
      at_point(axis, axis.values[value], [&] {
        point.run = run_at(request, series, axis.values[value]);
        point.player = player_of(models[models.size() == 1 ? 0 : value].mdp, point.run);
      });
      workloads.emplace_back(point.player.workload).point = quote(axis.name + '=' + to_text(axis.values[value]));
      row.algorithm = point.player.settings["algorithm"].get<std::string>();
      row.settings.push_back(settings_of(point));
    }
  }

  in_parallel(std::ssize(points), [&](Count i) {
    points[i].play = at_point(axis, axis.values[points[i].value], points[i].player.prepare);
  });
  Forecast forecast(request.run.patience, std::move(workloads), request.progress);
  in_parallel(std::ssize(points) * paths, [&](Count i) {
    // Cheap and dear points alternate, for even progress. The last is mostly the dearest, and is measured first.
    const std::size_t index = points.size() - 1 - i % points.size();
    const SweptPoint& point = points[index];
    const Count path = i / std::ssize(points);
    Forecast::Meter meter(forecast, index);
    Json totals;
    try {
      totals =
          at_point(axis, axis.values[point.value], [&] { return point.play(request.run.first + path, {}, meter); });
    } catch (const InputError&) {
      forecast.throw_if_refused();  // which is no one point's fault
      throw;
    }
    for (Measure& measure : result.series[point.series].measures)
      measure.results[point.value][path] = as_number(totals[measure.name]);
    meter.finish();
  });
  summarise(result, request);
  return result;
}

}  // namespace fedq::reports
