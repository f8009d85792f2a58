#include "fedq/episodic/exhaustive.hpp"

#include <boost/container_hash/hash.hpp>
#include <unordered_map>

#include "fedq/core/progress.hpp"
#include "fedq/mdp/evaluate.hpp"
#include "fedq/mdp/solution.hpp"
#include "fedq/sampling/exhaustive.hpp"

namespace fedq {
namespace {

constexpr double most_table_updates = 4e7;

class Enumeration {
 public:
  Enumeration(const EpisodicMdp& mdp, const Parameters& parameters, const RunVisitor& visitor)
      : mdp_(mdp), parameters_(parameters), visitor_(visitor), episodes_wanted_(parameters.t0 / mdp.shape.horizon) {}

  void run() {
    add({learner_maker<Rational>(mdp_, parameters_)(), 1});
    for (Count round = 1; !next_.empty(); ++round) {
      by_hash_.clear();
      std::vector<State> states = std::exchange(next_, {});
      plan(states);
      for (State& state : states) expand(std::move(state), round);
    }
  }

 private:
  struct Plan {
    Policy policy;
    std::map<Counts, Rational> law;
    Rational mean_episodes;
  };
  struct State {
    std::unique_ptr<Learner<Rational>> learner;
    Rational chance;
    Count episodes = 0;
    Count mark = 0;
    const Plan* plan = nullptr;
    std::size_t visits = 0;  // a hash of N, which tells apart learners whose Q seldom changes
  };

  [[nodiscard]] Count episodes_in(const Counts& counts) const {
    return parameters_.agents * episodes_of(counts.front(), mdp_.shape);
  }

  /// It is linear in the counts, so their order does not matter.
  static std::size_t hash_of_visits(const Policy& policy, const Counts& counts) {
    std::size_t hash = 0;
    for (const Moves& moves : counts) {
      for (const auto& [from, to, count] : moves)
        hash += static_cast<std::size_t>(count) * boost::hash_value(std::pair(from, policy[from]));
    }
    return hash;
  }

  const Plan& plan_for(const Broadcast& broadcast) {
    const auto [entry, is_new] =
        plans_.try_emplace({broadcast.policy, {broadcast.limits.begin(), broadcast.limits.end()}});
    Plan& plan = entry->second;
    if (!is_new) return plan;
    plan = {broadcast.policy, round_law(mdp_, broadcast.policy, broadcast.limits, parameters_.agents)};
    for (const auto& [counts, probability] : plan.law) plan.mean_episodes += probability * episodes_in(counts);
    return plan;
  }

  [[nodiscard]] double updates_of(const State& state) const {
    return static_cast<double>(std::ssize(state.plan->law) * (mdp_.shape.triples() + parameters_.agents));
  }

  /// Supposes only that the states will not get fewer, so a case that is far too large is refused early.
  void plan(std::vector<State>& states) {
    foreseen_ = table_updates_;
    for (State& state : states) {
      state.plan = &plan_for(state.learner->broadcast());
      const double rounds =
          static_cast<double>(episodes_wanted_ - state.episodes) / to_double(state.plan->mean_episodes);
      foreseen_ += updates_of(state) * (1 + rounds);
    }
    if (foreseen_ > most_table_updates) refuse_not_tiny();
  }

  void expand(State state, Count round) {
    throw_if_cancelled();
    table_updates_ += updates_of(state);
    if (visitor_.progress) visitor_.progress(static_cast<Count>(1000 * table_updates_ / foreseen_), 1000);
    if (visitor_.on_broadcast) visitor_.on_broadcast(state.plan->policy, state.chance * state.plan->mean_episodes);
    for (const auto& [counts, probability] : state.plan->law) {
      State after{state.learner->clone(), state.chance * probability, state.episodes + episodes_in(counts)};
      after.learner->learn(counts);
      after.visits = state.visits + hash_of_visits(state.plan->policy, counts);
      after.mark = visitor_.on_round(state.mark, state.plan->policy, counts, *after.learner);
      after.episodes < episodes_wanted_ ? add(std::move(after)) : visitor_.on_end(after.mark, round, after.chance);
    }
  }

  void add(State state) {
    std::size_t hash = boost::hash_value(std::tuple(state.mark, state.episodes, state.visits));
    for (int triple = 0; triple < mdp_.shape.triples(); ++triple)
      boost::hash_combine(hash, hash_value(state.learner->q(triple)));
    for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
      State& twin = next_[entry->second];
      if (twin.mark != state.mark || twin.episodes != state.episodes || !twin.learner->is_same_as(*state.learner))
        continue;
      twin.chance += state.chance;
      return;
    }
    by_hash_.emplace(hash, next_.size());
    next_.push_back(std::move(state));
  }

  const EpisodicMdp& mdp_;
  const Parameters& parameters_;
  const RunVisitor& visitor_;
  Count episodes_wanted_;
  std::map<std::pair<Policy, std::vector<Count>>, Plan> plans_;
  std::vector<State> next_;
  std::unordered_multimap<std::size_t, std::size_t> by_hash_;
  double table_updates_ = 0;
  double foreseen_ = 0;  // those made, and those ahead
};

}  // namespace

void enumerate_runs(const EpisodicMdp& mdp, const Parameters& parameters, const RunVisitor& visitor) {
  Enumeration(mdp, parameters, visitor).run();
}

ExactLaw exact_law(const EpisodicMdp& mdp, const Settings& settings, const Progress& progress) {
  validate(mdp);
  require_unit_rewards(mdp);
  const Solution solution = solve(mdp);
  ExactLaw law;
  std::map<Policy, Rational> episodes;
  const auto optimism_failed = [&](Count failed, const Policy&, const Counts&, const Learner<Rational>& learner) {
    for (int triple = 0; triple < mdp.shape.triples(); ++triple)
      failed |= learner.q(triple) < solution.q[triple] ? 1 : 0;
    return failed;
  };
  const Parameters parameters = resolve(mdp.shape, settings);
  enumerate_runs(mdp, parameters,
                 {.on_broadcast = [&](const Policy& policy, const Rational& more) { episodes[policy] += more; },
                  .on_round = optimism_failed,
                  .on_end =
                      [&](Count failed, Count rounds, const Rational& chance) {
                        law.rounds[rounds] += chance;
                        law.optimism_fails += failed * chance;
                      },
                  .progress = progress});
  // By Wald's identity, since an episode's start does not decide whether it is played.
  for (const auto& [policy, mean] : episodes)
    law.mean_regret += mean * (solution.value - expectation(mdp.initial, policy_values<Rational>(mdp, policy)));
  law.mean_regret *= fraction(parameters.agents - parameters.byzantine(), parameters.agents);
  return law;
}

}  // namespace fedq
