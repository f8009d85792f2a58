#include "trigger_rule.hpp"

#include <cmath>

namespace fedq::oracle {
namespace {

constexpr auto general_hint = "each agent tests its own counts of this round, at every step, after every episode";

struct ThresholdSlip {
  std::string_view name;
  double (*threshold)(double visits, double agents, double span);
};

constexpr std::array<ThresholdSlip, 8> threshold_slips{{
    {"a threshold computed in floating point", [](double n, double m, double l) { return std::floor(1 / l / m * n); }},
    {"a threshold computed in floating point, from 1 / (M H (H + 1))",
     [](double n, double m, double l) { return std::floor(1 / (l * m) * n); }},
    {"a threshold rounded up", [](double n, double m, double l) { return std::ceil(n / (m * l)); }},
    {"a threshold rounded to the nearest", [](double n, double m, double l) { return std::floor(n / (m * l) + 0.5); }},
    {"a threshold without the factor M", [](double n, double, double l) { return std::floor(n / l); }},
    {"visit counts that start at 1", [](double n, double m, double l) { return std::floor((n + 1) / (m * l)); }},
    {"stopping only past the threshold",
     [](double n, double m, double l) { return std::max(1.0, std::floor(n / (m * l))) + 1; }},
    {"a round after every episode", [](double, double, double) { return 1.0; }},
}};

}  // namespace

TriggerRule::TriggerRule(Parameters parameters, Findings& findings)
    : parameters_(std::move(parameters)), findings_(findings), own_(parameters_.shape.cells()) {}

void TriggerRule::judge(const trace::Round& round, std::span<const Count> visits, const VisitLimits& limits) {
  if (findings_.has_diverged(Rule::trigger)) return;
  std::optional<Divergence> divergence = std::exchange(ended_early_, std::nullopt);
  if (const auto breach = divergence ? std::nullopt : find_breach(round, limits)) {
    (breach->played_on ? divergence : ended_early_) = describe(*breach, round, visits, limits);
  }
  findings_.judge(Rule::trigger, divergence ? Truth::no : Truth::yes, [&] { return divergence.value(); });
}

auto TriggerRule::played_on(const Moves& moves, bool in_order, std::span<const Count> limits) -> std::optional<Breach> {
  const int states = parameters_.shape.states;
  bool went_on = false;
  int reached = -1;  // the first cell at its limit, or for counts the latest
  for (const auto& [cell, to, count] : moves) {
    went_on |= in_order && reached >= 0 && cell < states;
    const bool was_short = own_[cell] < limits[cell];
    own_[cell] += count;
    if (went_on || own_[cell] < limits[cell]) continue;
    // An episode visits one cell of a step, so two cells of a step cannot reach their limits together.
    went_on |=
        own_[cell] > limits[cell] || (!in_order && was_short && reached >= 0 && reached / states == cell / states);
    if (reached < 0 || !in_order) reached = cell;
  }
  if (!went_on) return std::nullopt;
  return Breach{.played_on = true, .cell = reached, .count = own_[reached]};
}

auto TriggerRule::find_breach(const trace::Round& round, const VisitLimits& limits) -> std::optional<Breach> {
  Breach nearest;
  Count least_slack = limits::steps;
  for (int agent = 0; agent < std::ssize(round.counts); ++agent) {
    std::optional<Breach> breach = played_on(round.counts[agent], round.in_order, limits.of(agent));
    for (const Move& move : round.counts[agent]) {
      const Count count = std::exchange(own_[move.from], 0);
      if (count == 0 || limits.of(agent)[move.from] - count >= least_slack) continue;
      least_slack = limits.of(agent)[move.from] - count;
      nearest = {.agent = agent, .cell = move.from, .count = count};
    }
    if (breach) {
      breach->agent = agent;
      return breach;
    }
  }
  return least_slack > 0 ? std::optional(nearest) : std::nullopt;
}

Divergence TriggerRule::describe(const Breach& breach, const trace::Round& round, std::span<const Count> visits,
                                 const VisitLimits& limits) {
  const auto agents = static_cast<double>(parameters_.agents);
  const auto triple_of = [&](int cell) { return parameters_.shape.triple(cell, round.policy[cell]); };
  const Count limit = limits.of(std::max(0, breach.agent))[breach.cell];
  Divergence d{parameters_.shape.place_of_triple(triple_of(breach.cell), findings_.round())};
  d.agent = breach.agent;
  d.quantity = breach.played_on ? "visits, with which the agent played on" : "visits nearest to ending the round";
  d.expected = static_cast<double>(limit);
  d.found = static_cast<double>(breach.count);
  d.inputs = {{"N", static_cast<double>(visits[triple_of(breach.cell)])},
              {"M", agents},
              {"H", parameters_.shape.horizon},
              {"threshold", d.expected}};
  if (breach.played_on && round.in_order) {
    const Moves& moves = round.counts[breach.agent];
    const auto last = std::ranges::find_if(
        moves, [&, seen = Count{0}](const Move& move) mutable { return move.from == breach.cell && ++seen == limit; });
    const Count until_threshold =
        1 + std::count_if(moves.begin(), last, [&](const Move& move) { return move.to == limits.cells; });
    d.quantity = "episodes of this agent, whose visits here reached the threshold";
    d.expected = static_cast<double>(until_threshold);
    d.found = static_cast<double>(episodes_of(moves, parameters_.shape));
  }
  if (const Properties properties = parameters_.properties(); !properties.paper_trigger) {
    d.equation =
        properties.one_agent ? "for UCB a round is one episode" : "a round ends when an agent reaches its limit";
    d.hint = properties.one_agent ? "write one line per episode" : general_hint;
    return d;
  }
  d.equation = "(4) threshold = max(1, floor(N / (M H (H + 1))))";
  std::vector<std::string_view> slips;
  for (const auto& [name, threshold] : threshold_slips) {
    std::vector<Count> mistaken(limits.cells);
    for (int cell = 0; cell < limits.cells; ++cell) {
      const auto n = static_cast<double>(visits[triple_of(cell)]);
      mistaken[cell] =
          std::max<Count>(1, static_cast<Count>(threshold(n, agents, static_cast<double>(parameters_.span()))));
    }
    if (!find_breach(round, {mistaken, limits.cells})) slips.push_back(name);
  }
  d.hint = name_slips(slips, general_hint);
  return d;
}

}  // namespace fedq::oracle
