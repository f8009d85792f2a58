#include "fedq/episodic/fedq.hpp"

#include <map>

#include "fedq/number/interval.hpp"

namespace fedq {

// For each agent and cell, pi, N and V go down; r, n, v and for Bernstein mu go up.
template <Scalar Number>
FedQ<Number>::FedQ(const EpisodicMdp& mdp, const Parameters& parameters)
    : server(parameters),
      rewards_(std::make_shared<const Tables<Number>>(
          convert<Number>({mdp.shape, {}, mdp.rewards, {}}, from_rational<Number>))),
      agent_(*rewards_, needs_variance(parameters)),
      numbers_per_round_(Count{parameters.agents} * parameters.shape.cells() * (needs_variance(parameters) ? 7 : 6)) {
  validate_sizes(mdp);
  if (mdp.shape != parameters.shape) refuse("the parameters are for a model of another shape");
}

template <Scalar Number>
Broadcast FedQ<Number>::broadcast() {
  if constexpr (Ordered<Number>) {
    return {server.policy(), server.limits(), server.choose_greedy()};
  } else {
    refuse("enclosures cannot pick an action; give the learner a policy to follow");
  }
}

template <Scalar Number>
void FedQ<Number>::learn(const Counts& counts) {
  // Pooling makes a pass over all cells, which pays where numbers are cheap and the moves are not few.
  if (std::same_as<Number, double> && counts.size() > 1 &&
      8 * counts.size() * counts.front().size() >= server.policy().size()) {
    absorb_pooled(counts);
  } else {
    for (const Moves& moves : counts) server.absorb(agent_.report(moves, server.policy(), server.values()));
  }
  server.close_round();
}

// Case 2 reads only the sum of the agents' reports, so its moves go straight into one report.
template <Scalar Number>
void FedQ<Number>::absorb_pooled(const Counts& counts) {
  const Shape& shape = rewards_->shape;
  const bool with_squares = needs_variance(server.parameters());
  totals_.assign(shape.cells(), {});
  const std::span totals = totals_;
  const std::span values = server.values();
  for (const Moves& moves : counts) {
    case_1_moves_.clear();
    for (const Move& move : moves) {
      if (server.is_case_1(move.from)) [[unlikely]] {
        case_1_moves_.push_back(move);
      } else {
        totals[move.from].add(move.count, values[move.to], with_squares);
      }
    }
    if (!case_1_moves_.empty()) server.absorb(agent_.report(case_1_moves_, server.policy(), server.values()));
  }
  std::size_t visited = 0;
  for (int cell = 0; cell < std::ssize(totals); ++cell) {
    const CellReport<Number>& total = totals[cell];
    const Count visits = total.visits;
    totals[visited] = {cell, visits, rewards_->reward(shape.triple(cell, server.policy()[cell])), total.value_sum,
                       total.square_sum};
    visited += static_cast<std::size_t>(visits > 0);  // no branch to mispredict
  }
  server.absorb(totals.first(visited));
}

template <Scalar Number>
void FedQ<Number>::learn_from_rewards(const Counts& counts, const std::vector<std::vector<Number>>& rewards) {
  using Paid = std::map<int, std::pair<Number, Count>>;  // by cell, a sum and its number of terms
  const auto add = [&](Paid& paid, std::size_t agent) {
    for (std::size_t i = 0; i < counts[agent].size(); ++i) {
      auto& [sum, visits] = paid[counts[agent][i].from];
      sum += Number(counts[agent][i].count) * rewards.at(agent).at(i);
      visits += counts[agent][i].count;
    }
  };
  Paid to_all;
  for (std::size_t agent = 0; agent < counts.size(); ++agent) add(to_all, agent);
  for (std::size_t agent = 0; agent < counts.size(); ++agent) {
    Paid to_agent;
    add(to_agent, agent);
    const auto sent = agent_.report(counts[agent], server.policy(), server.values());
    std::vector<CellReport<Number>> reports(sent.begin(), sent.end());
    for (CellReport<Number>& report : reports) {
      const auto& [sum, visits] = (server.is_case_1(report.cell) ? to_agent : to_all).at(report.cell);
      report.reward = sum / Number(visits);
    }
    server.absorb(reports);
  }
  server.close_round();
}

template <Scalar Number>
std::optional<Number> FedQ<Number>::variance(int triple) const {
  const Entry<Number>& entry = server.entries()[triple];
  return needs_variance(server.parameters()) && entry.visits > 0 ? std::optional(entry.variance()) : std::nullopt;
}

template <Scalar Number>
Broadcast FedQ<Number>::follow(const Policy& policy) {
  server.follow(policy);
  return {server.policy(), server.limits()};
}

template <Scalar Number>
bool FedQ<Number>::is_same_as(const Learner<Number>& other) const {
  if constexpr (Ordered<Number>) {
    const auto memory = [](const Entry<Number>& e) {
      return std::tie(e.visits, e.mean, e.bonus, e.value_sum, e.square_sum);
    };
    return std::ranges::equal(server.entries(), dynamic_cast<const FedQ&>(other).server.entries(), {}, memory, memory);
  }
  return false;
}

template class FedQ<double>;
template class FedQ<Rational>;
template class FedQ<Interval>;
template class FedQ<Bracket>;

AlgorithmEntry fedq_entry(std::string_view name, Properties properties) {
  properties.paper_rate = true;
  properties.skips_unavailable = true;
  const auto proved_c = [properties](const Parameters& p) {  // docs/bounds.md, X1
    return properties.is_bernstein() ? 4 * sqrt(Real(p.shape.horizon)) / 3 : Real(2) / 3;
  };
  return {std::string(name), factories_of<FedQ>(), properties, proved_c, &Parameters::least_iota};
}

}  // namespace fedq
