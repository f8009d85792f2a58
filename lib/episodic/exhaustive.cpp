#include "fedq/episodic/exhaustive.hpp"

#include <boost/container_hash/hash.hpp>
#include <unordered_map>

#include "fedq/episodic/learner.hpp"
#include "fedq/mdp/evaluate.hpp"
#include "fedq/mdp/solution.hpp"
#include "fedq/sampling/exhaustive.hpp"

namespace fedq {
namespace {

constexpr double most_table_updates = 4e7;

struct State {
  Learner<Rational> learner;
  Count episodes = 0;
  bool optimism_failed = false;

  bool operator==(const State& other) const {
    const auto same = [](const Entry<Rational>& a, const Entry<Rational>& b) {
      return std::tie(a.visits, a.mean, a.bonus, a.value_sum, a.square_sum) ==
             std::tie(b.visits, b.mean, b.bonus, b.value_sum, b.square_sum);
    };
    return optimism_failed == other.optimism_failed &&
           std::ranges::equal(learner.server.entries(), other.learner.server.entries(), same);
  }
};

struct StateHash {
  std::size_t operator()(const State& state) const {
    std::size_t hash = 0;
    for (const auto& entry : state.learner.server.entries()) {
      boost::hash_combine(hash, entry.visits);
      boost::hash_combine(hash, hash_value(entry.q));
    }
    return hash;
  }
};

using Frontier = std::unordered_map<State, Rational, StateHash>;

class Enumeration {
 public:
  Enumeration(const EpisodicMdp& mdp, const Settings& settings)
      : mdp_(mdp),
        parameters_(resolve(mdp.shape, settings)),
        solution_(solve(mdp)),
        loss_(loss_model(mdp, solution_)) {}

  ExactLaw run() {
    Frontier frontier{{{Learner<Rational>(mdp_, parameters_)}, 1}};
    for (Count round = 1; !frontier.empty(); ++round) {
      refuse_if_hopeless(frontier);
      Frontier next;
      while (!frontier.empty()) {
        const auto node = frontier.extract(frontier.begin());
        expand(node.key(), node.mapped(), round, next);
      }
      frontier = std::move(next);
    }
    return law_;
  }

 private:
  struct Branch {
    Counts counts;
    Rational probability;
    Count episodes = 0;
  };
  struct Plan {
    std::vector<Branch> branches;
    Rational mean_regret;
    double mean_episodes = 0;
  };

  [[nodiscard]] Count episodes_wanted() const { return parameters_.t0 / mdp_.shape.horizon; }

  const Plan& plan_for(const Server<Rational>& server) {
    const auto [entry, is_new] = plans_.try_emplace({server.policy(), server.limits()});
    Plan& plan = entry->second;
    if (!is_new) return plan;
    const std::vector<Rational> loss = policy_values(loss_, server.policy());
    for (const auto& [counts, probability] : round_law(mdp_, server.policy(), server.limits(), parameters_.agents)) {
      Branch& branch = plan.branches.emplace_back(counts, probability);
      for (const Moves& moves : counts) {
        branch.episodes += episodes_of(moves, mdp_.shape);
        for (const Move& move : moves) {
          if (move.from < mdp_.shape.states) plan.mean_regret += probability * move.count * loss[move.from];
        }
      }
      plan.mean_episodes += to_double(probability) * static_cast<double>(branch.episodes);
    }
    return plan;
  }

  /// Supposes only that the frontier will not shrink, so a case that is far too large is refused early.
  void refuse_if_hopeless(const Frontier& frontier) {
    double ahead = 0;
    for (const auto& [state, chance] : frontier) {
      const Plan& plan = plan_for(state.learner.server);
      const auto updates = static_cast<double>(std::ssize(plan.branches) * (mdp_.shape.triples() + parameters_.agents));
      table_updates_ += updates;
      ahead += updates * static_cast<double>(episodes_wanted() - state.episodes) / plan.mean_episodes;
    }
    if (table_updates_ + ahead > most_table_updates) refuse_not_tiny();
  }

  void expand(const State& state, const Rational& chance, Count round, Frontier& next) {
    const Plan& plan = plan_for(state.learner.server);
    law_.mean_regret += chance * plan.mean_regret;
    for (const Branch& branch : plan.branches) {
      State after = state;
      Server<Rational>& server = after.learner.server;
      after.learner.learn(branch.counts);
      after.episodes += branch.episodes;
      for (const auto& pool : server.pooled()) {
        const int triple = mdp_.shape.triple(pool.cell, server.policy()[pool.cell]);
        after.optimism_failed |= server.entries()[triple].q < solution_.q[triple];
      }
      server.choose_greedy();
      const Rational probability = chance * branch.probability;
      if (after.episodes < episodes_wanted()) {
        next[std::move(after)] += probability;
        continue;
      }
      law_.rounds[round] += probability;
      if (after.optimism_failed) law_.optimism_fails += probability;
    }
  }

  const EpisodicMdp& mdp_;
  Parameters parameters_;
  Solution solution_;
  Tables<Rational> loss_;
  std::map<std::pair<Policy, std::vector<Count>>, Plan> plans_;
  double table_updates_ = 0;
  ExactLaw law_;
};

}  // namespace

ExactLaw exact_law(const EpisodicMdp& mdp, const Settings& settings) {
  validate(mdp);
  require_unit_rewards(mdp);
  return Enumeration(mdp, settings).run();
}

}  // namespace fedq
