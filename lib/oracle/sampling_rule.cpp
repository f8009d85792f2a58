#include "sampling_rule.hpp"

#include <fmt/format.h>

#include <boost/math/special_functions/gamma.hpp>
#include <numbers>

namespace fedq::oracle {
namespace {

constexpr double false_alarm_per_family = 0.5e-6;
constexpr int all_pairs_up_to = 16;  // agents; beyond that each is paired with the first and with its neighbour
constexpr double stake = 0.75;

/// ln Gamma(n + a) - n ln n + n, which stays small where its terms do not.
double reduced_log_gamma(double n, double a) {
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  if (n > 1e9) return (a - 0.5) * std::log(n) + std::log(2 * std::numbers::pi) / 2 + a * (a - 1) / (2 * n);
  return boost::math::lgamma(n + a, InDoubles()) + (n > 0 ? n - n * std::log(n) : 0);
}

/// One outcome's share of N KL(seen || expected).
double divergence_term(double seen, double expected) {
  const double excess = seen - expected;
  return seen > 0 ? seen * std::log1p(excess / std::max(expected, 1e-280)) - excess : expected;
}

}  // namespace

SamplingRule::SamplingRule(const Tables<Rational>& mdp, int agents, bool has_steps, Findings& findings)
    : model_(convert<double>(mdp, from_rational<double>)),
      has_steps_(has_steps),
      findings_(findings),
      rows_(mdp.transitions.size()) {
  for (int second = 1; second < agents; ++second) {
    for (int first = 0; first < second;
         first = agents <= all_pairs_up_to ? first + 1 : std::max(first + 1, second - 1)) {
      pairs_.push_back({first, second});
    }
  }
}

int SamplingRule::outcome_of(const Draw& draw) const {
  const Law<double>& law = model_.next(draw.triple);
  const auto found = std::ranges::lower_bound(law, draw.state, {}, &Outcome<double>::state);
  return found != law.end() && found->state == draw.state ? static_cast<int>(found - law.begin()) : -1;
}

Divergence SamplingRule::at(int triple) const {
  return {has_steps_ ? model_.shape.place_of_triple(triple) : model_.shape.place_of_pair(triple)};
}

void SamplingRule::judge(const std::vector<Draws>& by_agent, bool in_order) {
  for (int agent = 0; agent < std::ssize(by_agent); ++agent) {
    for (const Draw& draw : by_agent[agent]) {
      if (draw.state >= 0) tally(agent, draw);
    }
  }
  for (Pair& pair : pairs_) test_independence(pair, by_agent[pair.first], by_agent[pair.second], in_order);
  look_for_sharing(by_agent, in_order);
  Blindness& blindness = findings_.blindness();
  for (const int triple : touched_) {
    test_fit(triple);
    if (blindness.is_open(transposing_) && would_show_transposing(triple)) blindness.expose(transposing_);
  }
  touched_.clear();
}

void SamplingRule::tally(int agent, const Draw& draw) {
  const int outcome = outcome_of(draw);
  findings_.judge(Rule::sampling, outcome < 0 ? Truth::no : Truth::yes, [&] {
    Divergence d = at(draw.triple);
    d.agent = agent;
    d.quantity = fmt::format("moves to state {}", draw.state);
    d.found = static_cast<double>(draw.count);
    d.equation = "the model gives this move probability 0";
    d.hint =
        "the environment is not the model in the first line; check the order of its axes, and that the logged policy "
        "is the one played";
    return d;
  });
  if (outcome < 0) return;
  Row& row = rows_[draw.triple % rows_.size()];
  row.seen.resize(model_.next(draw.triple).size());
  // Only a trace of Robust Fed-Q can come near this, and by then the test has all the data it can use.
  if (row.total > limits::steps) return;
  row.seen[outcome] += draw.count;
  const bool was_due = row.total >= row.next_test;
  row.total += draw.count;
  if (row.total >= row.next_test && !was_due) touched_.push_back(draw.triple);
}

double SamplingRule::misfit_alarm() const {
  return std::log(static_cast<double>(rows_.size()) / false_alarm_per_family);
}

// The likelihood ratio of the Dirichlet(1/2, ..., 1/2) mixture to the model's row.
void SamplingRule::test_fit(int triple) {
  Row& row = rows_[triple % rows_.size()];
  const Law<double>& law = model_.next(triple);
  row.next_test = row.total + 1 + row.total / 64;
  if (law.size() == 1) return;
  const auto total = static_cast<double>(row.total);
  const double half_width = static_cast<double>(law.size()) / 2;
  double log_ratio = reduced_log_gamma(0, half_width) - reduced_log_gamma(total, half_width);
  std::pair<double, std::size_t> worst;
  for (std::size_t j = 0; j < law.size(); ++j) {
    const auto seen = static_cast<double>(row.seen[j]);
    const double term = divergence_term(seen, total * law[j].probability);
    log_ratio += term + (seen > 0 ? reduced_log_gamma(seen, 0.5) - std::log(std::numbers::pi) / 2 : 0);
    worst = std::max(worst, {term, j});
  }
  const bool fits = log_ratio < misfit_alarm();
  findings_.judge(Rule::sampling, fits ? Truth::yes : Truth::no, [&] {
    Divergence d = at(triple);
    d.quantity = fmt::format("share of moves to state {}", law[worst.second].state);
    d.expected = law[worst.second].probability;
    d.found = static_cast<double>(row.seen[worst.second]) / total;
    d.equation = "the moves so far do not fit the model's row";
    d.inputs = {{"moves", total}, {"log likelihood ratio", log_ratio}};
    d.hint = fmt::format("known slips give this: {}; or many agents that share one random stream", transposing_.name);
    return d;
  });
}

/// Of these very counts, given how often each row was drawn from.
double SamplingRule::log_chance(std::span<const Draw> draws) const {
  double sum = 0;
  while (!draws.empty()) {
    const auto row = std::span(draws.begin(), std::ranges::upper_bound(draws, draws.front().triple, {}, &Draw::triple));
    double total = 0;
    for (const Draw& draw : row) total += static_cast<double>(draw.count);
    sum += reduced_log_gamma(total, 1);
    for (const auto& [state, probability] : model_.next(row.front().triple)) {
      const auto draw = std::ranges::find(row, state, &Draw::state);
      const double seen = draw == row.end() ? 0 : static_cast<double>(draw->count);
      sum -= divergence_term(seen, total * probability) + reduced_log_gamma(seen, 1);
    }
    draws = draws.subspan(row.size());
  }
  return sum;
}

// A fair bet that the second agent draws what the first drew. Where moves are sure it neither wins nor loses.
void SamplingRule::bet_on_sharing(Pair& pair, const Draws& first, const Draws& second, bool in_order,
                                  double enough) const {
  const auto round = static_cast<double>(findings_.round());
  pair.wealth += 1 / (round * (round + 1));  // these add up to 1, and let the sharing begin late

  const auto bet = [&](double payout) { pair.wealth *= 1 - stake + stake * payout; };
  if (in_order) {
    for (std::size_t i = 0; i < std::min(first.size(), second.size()) && pair.wealth < enough; ++i) {
      if (first[i].triple != second[i].triple || std::min(first[i].state, second[i].state) < 0) continue;
      const int outcome = first[i].state == second[i].state ? outcome_of(first[i]) : -1;
      bet(outcome < 0 ? 0 : 1 / model_.next(first[i].triple)[outcome].probability);
    }
  } else if (!first.empty() && !second.empty()) {
    bet(first == second ? std::exp(-log_chance(first)) : 0);
  }
}

double SamplingRule::sharing_alarm() const { return static_cast<double>(pairs_.size()) / false_alarm_per_family; }

void SamplingRule::test_independence(Pair& pair, const Draws& first, const Draws& second, bool in_order) {
  bet_on_sharing(pair, first, second, in_order, sharing_alarm());
  if (pair.wealth < sharing_alarm()) return;
  findings_.judge(Rule::sampling, Truth::no, [&] {
    Divergence d{{.agent = pair.second}, Rule::sampling, "odds against independence", 1, std::min(pair.wealth, 1e300)};
    d.equation = fmt::format("agents {} and {} draw the same random moves", pair.first, pair.second);
    d.hint = fmt::format("the agents share one random stream; a known slip gives this: {}", sharing_.slip->name);
    return d;
  });
}

}  // namespace fedq::oracle
