#include "fedq/catalogue/figures.hpp"

#include <fmt/format.h>

#include "bands.hpp"

namespace fedq::figures {
namespace {

using namespace experiments;

constexpr int table_agents = 10;

struct Entrant {
  std::string label;
  Settings settings;
};

/// The three model-free learners, as in their papers' experiments.
std::vector<Entrant> as_in_experiments(Count episodes) {
  return {{"FedQ-Hoeffding", paper_settings(table_agents, episodes)},
          {"FedQ-Bernstein", paper_settings(table_agents, episodes, Algorithm::fedq_bernstein)},
          {"FedQ-Advantage",
           {.algorithm = Algorithm::fedq_advantage,
            .agents = table_agents,
            .episodes = episodes,
            .iota = 1,
            .own = {{"n0", Rational(200)}}}}};
}

Settings by_default(std::string_view algorithm, Count episodes) {
  return {.algorithm = algorithm, .agents = table_agents, .episodes = episodes};
}

/// FedQ's default iota, which covers a whole run.
Rational covering_iota(const Shape& shape, Count episodes) {
  return resolve(shape, by_default(Algorithm::fedq_hoeffding, episodes)).iota;
}

std::vector<Entrant> all_five(const Shape& shape, Tuning tuning) {
  std::vector<Entrant> all = as_in_experiments(paper_episodes);
  if (tuning == Tuning::proved) {
    for (auto& [label, settings] : all) {
      settings = by_default(settings.algorithm->name, paper_episodes);
      settings.iota = covering_iota(shape, paper_episodes);
    }
  }
  all.push_back({"Byzan-UCBVI", by_default(Algorithm::byzan_ucbvi, paper_episodes)});
  all.push_back({"Fed-UCBVI's code", by_default(Algorithm::fed_ucbvi, paper_episodes)});
  return all;
}

std::string triple_of(const Shape& s) { return fmt::format("({}, {}, {})", s.horizon, s.states, s.actions); }

/// Adds a row for each learner to the figure's table, and makes their curves its panels.
void race(const Shape& shape, const std::vector<Entrant>& entrants, std::uint64_t seed, int paths, Figure& figure) {
  constexpr std::array quantities{&Curve::regret, &Curve::rounds, &Curve::scalars};
  const std::vector<std::string> head{"(H, S, A)", "algorithm", "regret", "rounds", "numbers sent"};
  if (figure.table.empty()) figure.table.push_back(head);
  figure.panels.clear();
  for (const std::string& name : std::span(head).last(quantities.size()))
    figure.panels.push_back({fmt::format("{} at {}", name, triple_of(shape)), episodes_label, name, true, true});
  for (const auto& [label, settings] : entrants) {
    const Values grid = log_grid(100, static_cast<double>(settings.episodes), 31);
    const std::vector<Curve> curves = run_curves(paper_model(shape), settings, grid, seed, paths);
    auto& row = figure.table.emplace_back(std::vector{triple_of(shape), label});
    for (std::size_t i = 0; i < quantities.size(); ++i) {
      const Series& series = figure.panels[i].series.emplace_back(band(label, grid, curves, quantities.at(i)));
      row.push_back(fmt::format("{:.0f}", series.points.back().y));
    }
  }
}

}  // namespace

Figure table_1(std::uint64_t seed, int paths, Tuning tuning) {
  const bool is_proved = tuning == Tuning::proved;
  Figure figure{
      fmt::format("Table 1, measured at the {} tuning", is_proved ? "proved" : "experimental"),
      fmt::format("M = 10 and 1e7 episodes each, with {}. Byzan-UCBVI faces no adversary, and it and Fed-UCBVI's code "
                  "have one tuning only. That code's bonus has no logarithm and no proof, so its row says nothing of "
                  "the Fed-UCBVI paper.",
                  is_proved
                      ? "c = 2/3, c' = (4/3) √H, iota = ln(2 S A H T1 / delta) and the N0 of FedQ-Advantage's Theorem 1"
                      : "c = c' = 2, iota = 1 and N0 = 200")};
  for (const Shape& shape : regret_shapes) race(shape, all_five(shape, tuning), seed, paths, figure);
  return figure;
}

Figure bernstein_tunings(std::uint64_t seed, int paths) {
  Figure figure{"Why Bernstein's regret can be above Hoeffding's",
                "Median regret of FedQ-Bernstein over that of FedQ-Hoeffding, at M = 10, with a run for each point. "
                "Table 1 takes c and c' for constants. Our proof of optimism does not use the variance, so the default "
                "c' is 2 √H times the default c. "
                "Regret goes like the square of that constant, which multiplies the ratio by about 4 H. "
                "A ratio above 1 is thus the price of our proof, and no evidence against the table."};
  figure.table = {{"(H, S, A)", "tuning", "at 1e7 episodes", "at 1e12"}};
  const std::array<std::string, 3> tunings{"c = c' = 2, iota = 1", "c = c' = 2, proved iota", "proved c, c' and iota"};
  for (const Shape& shape : regret_shapes) {
    Panel& panel =
        figure.panels.emplace_back(Panel{triple_of(shape), episodes_label, "Bernstein / Hoeffding", true, true});
    for (std::size_t i = 0; i < tunings.size(); ++i) {
      const auto regret = [&](std::string_view algorithm, double episodes) {
        Settings settings = by_default(algorithm, static_cast<Count>(episodes));
        if (i < 2) settings.c = 2;
        if (i < 1) settings.iota = 1;
        return median_curve(run_curves(paper_model(shape), settings, {episodes}, seed, paths), &Curve::regret).front();
      };
      auto& points = panel.series.emplace_back(Series{tunings.at(i)}).points;
      for (const double episodes : {1e5, 1e7, 1e9, 1e12})
        points.push_back(
            {episodes, regret(Algorithm::fedq_bernstein, episodes) / regret(Algorithm::fedq_hoeffding, episodes)});
      figure.table.push_back({triple_of(shape), tunings.at(i), fmt::format("{:.2f}", points[1].y),
                              fmt::format("{:.2f}", points.back().y)});
    }
  }
  return figure;
}

Figure advantage_experiment(std::uint64_t seed, int paths) {
  Figure figure{"FedQ-Advantage's experiment",
                "M = 10, 1e5 episodes each, iota = 1 and N0 = 200, on our own random model. Its paper reports less "
                "regret and fewer rounds than both others. We do not know its c and c', and take 2."};
  race({10, 5, 5}, as_in_experiments(100'000), seed, paths, figure);
  return figure;
}

}  // namespace fedq::figures
