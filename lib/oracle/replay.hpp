#pragma once

#include "fedq/episodic/fedq.hpp"
#include "fedq/number/interval.hpp"
#include "fedq/trace/record.hpp"

/// Handing a trace's starting values and samples to a learner.
namespace fedq::oracle {

/// A declared table with an entry for each of `size` triples or cells. Empty if none was declared.
template <Scalar Number>
std::vector<Number> spread_out(const std::vector<Rational>& declared, int horizon, int size, std::string_view key) {
  if (!declared.empty() && std::ssize(declared) != horizon && std::ssize(declared) != size)
    refuse(R"("{}" does not have the states of the trace's other tables)", key);
  std::vector<Number> table;
  for (const Rational& value : declared)
    table.insert(table.end(), size / declared.size(), from_rational<Number>(value));
  return table;
}

/// A round's moves as a learner takes them, and the reward of each if they were observed.
template <Scalar Number>
struct Reports {
  Counts counts;
  std::vector<std::vector<Number>> rewards;

  /// Adds an agent's moves as one report, or as one for each episode.
  void add(const trace::Round& round, int agent, bool by_episode, const Shape& shape) {
    const Moves& moves = round.counts[agent];
    std::size_t first = 0;
    do {
      std::size_t last = by_episode ? first + 1 : moves.size();
      while (last < moves.size() && moves[last - 1].to != shape.cells()) ++last;
      const auto part = std::span(moves).subspan(first, last - first);
      counts.emplace_back(part.begin(), part.end());
      if (!round.observed.empty()) {
        std::ranges::transform(std::span(round.observed[agent].rewards).subspan(first, last - first),
                               std::back_inserter(rewards.emplace_back()), from_real<Number>);
      }
      first = last;
    } while (first < moves.size());
  }

  /// Only FedQ has an update for observed rewards; any other learner uses the model's.
  void teach(Learner<Number>& learner) const {
    auto* fedq = rewards.empty() ? nullptr : dynamic_cast<FedQ<Number>*>(&learner);
    fedq != nullptr ? fedq->learn_from_rewards(counts, rewards) : learner.learn(counts);
  }
};

}  // namespace fedq::oracle
