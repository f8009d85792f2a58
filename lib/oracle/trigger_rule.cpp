#include "trigger_rule.hpp"

namespace fedq::oracle {
namespace {

constexpr auto general_hint = "each agent tests its own counts of this round, at every step, after every episode";

// A learner whose limit is too high plays on. It may get away with that, if another cell ends the round at once.
constexpr int rounds_to_be_sure = 8;

}  // namespace

TriggerRule::TriggerRule(Parameters parameters, Findings& findings)
    : parameters_(std::move(parameters)),
      findings_(findings),
      own_(parameters_.shape.cells()),
      // A miscount need not reach the limits, so only the tables can clear it.
      watches_(findings.blindness().watch(
          [](const Slip& slip) { return slip.limit != nullptr && slip.update == nullptr; })) {}

void TriggerRule::judge(const trace::Round& round, std::span<const Count> visits, const VisitLimits& limits) {
  if (findings_.has_diverged(Rule::trigger)) return;
  std::optional<Divergence> divergence = std::exchange(ended_early_, std::nullopt);
  if (!divergence && !round.limits.empty()) divergence = judge_logged_limits(round, visits, limits);
  if (const auto breach = divergence ? std::nullopt : find_breach(round, limits)) {
    (breach->played_on ? divergence : ended_early_) = describe(*breach, round, visits, limits);
  }
  findings_.judge(Rule::trigger, divergence ? Truth::no : Truth::yes, [&] { return divergence.value(); });
  if (!divergence) look_for_slips(round, visits, limits);
}

std::optional<Divergence> TriggerRule::judge_logged_limits(const trace::Round& round, std::span<const Count> visits,
                                                           const VisitLimits& limits) {
  const VisitLimits logged = checked_limits(round.limits, limits.cells, parameters_.agents);
  const bool is_by_agent = std::max(logged.table.size(), limits.table.size()) > logged.of(0).size();
  for (int agent = 0; agent < (is_by_agent ? parameters_.agents : 1); ++agent) {
    const auto [found, right] = std::ranges::mismatch(logged.of(agent), limits.of(agent));
    if (found == logged.of(agent).end()) continue;
    const auto cell = static_cast<int>(found - logged.of(agent).begin());
    Divergence d = describe({.agent = is_by_agent ? agent : -1, .cell = cell, .count = *found}, round, visits, limits);
    d.quantity = "limit";
    return d;
  }
  return std::nullopt;
}

bool TriggerRule::mistake(const Slip& slip, const Policy& policy, std::span<const Count> visits,
                          const VisitLimits& limits) {
  const Shape& shape = parameters_.shape;
  LimitInputs inputs{.agents = parameters_.agents, .states = shape.states, .span = parameters_.span()};
  mistaken_.resize(limits.table.size());
  for (std::size_t row = 0; row < mistaken_.size(); row += limits.cells) {
    for (int cell = 0; cell < limits.cells; ++cell) {
      inputs.limit = limits.table[row + cell];
      inputs.visits = visits[shape.triple(cell, policy[cell])];
      mistaken_[row + cell] = std::max<Count>(1, slip.limit(inputs));
    }
  }
  return !std::ranges::equal(mistaken_, limits.table);
}

void TriggerRule::look_for_slips(const trace::Round& round, std::span<const Count> visits, const VisitLimits& limits) {
  findings_.blindness().look(watches_, [&](Watch& watch) {
    int& evidence = evidence_[watch.slip];
    if (evidence >= rounds_to_be_sure) return true;
    if (!round.limits.empty()) return mistake(*watch.slip, round.policy, visits, limits);
    if (ended_early_ || !mistake(*watch.slip, round.policy, visits, limits) || !watch.is_due()) return false;
    if (const auto breach = find_breach(round, {mistaken_, limits.cells})) {
      const bool is_sure = breach->played_on || std::ranges::equal(mistaken_, limits.table, std::greater());
      evidence += is_sure ? rounds_to_be_sure : 1;
    }
    return false;
  });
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
  const Properties properties = parameters_.properties();
  if (properties.one_agent) {
    d.equation = "for UCB a round is one episode";
    d.hint = round.limits.empty() ? "write one line per episode" : "every limit is 1";
    return d;
  }
  d.equation = properties.paper_trigger ? "(4) threshold = max(1, floor(N / (M H (H + 1))))"
                                        : "a round ends when an agent reaches its limit";
  std::vector<std::string_view> slips;
  for (const Slip* slip : findings_.blindness().slips()) {
    if (slip->limit != nullptr && mistake(*slip, round.policy, visits, limits) &&
        (round.limits.empty() ? !find_breach(round, {mistaken_, limits.cells}) : mistaken_ == round.limits))
      slips.push_back(slip->name);
  }
  d.hint = name_slips(
      slips, round.limits.empty() ? general_hint : "limits are for the coming round and its policy, in whole numbers");
  return d;
}

}  // namespace fedq::oracle
