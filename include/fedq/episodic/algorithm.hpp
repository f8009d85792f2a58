#pragma once

#include <functional>
#include <tuple>

#include "fedq/episodic/learner.hpp"
#include "fedq/trace/tuning.hpp"

namespace fedq {

struct Parameters;

/// What hypotheses may assume of a learner. The default is nothing.
struct Properties {
  enum class Bonus : std::uint8_t { other, hoeffding, bernstein };

  Bonus bonus = Bonus::other;
  bool paper_rate = false;     // the updates (11) to (13), whatever the bonus; so only visited triples change
  bool paper_trigger = false;  // (4)
  bool one_agent = false;      // who ends a round after every episode

  // Of learners without the paper's rate. docs/rivals.md has the rules that these stand for.
  bool greedy = false;               // V = max Q, and the policy plays an action of greatest Q
  bool stages = false;               // FedQ-Advantage's stages and limits; Q changes at a stage's end, and never rises
  bool reference_advantage = false;  // its update, with a Vref that is set once, at `n0` visits
  bool model_based = false;          // after each round, value iteration on all the data
  bool doubling_trigger = false;     // an agent ends the round when a count of its own doubles
  bool pooled_trigger = false;       // but from Fed-UCBVI's nu on, when it has played ceil(N / M) times
  bool byzantine_robust = false;     // Byzan-UCBVI's estimator, and its budget of requests

  /// It plays no action that a state does not have, and its Q for one repeats the stand-in's, as Shape says.
  bool skips_unavailable = false;

  [[nodiscard]] bool is_bernstein() const { return bonus == Bonus::bernstein; }
};

/// Makes untrained learners for one model and tuning. Threads may call it together.
template <Scalar Number>
using LearnerMaker = std::function<std::unique_ptr<Learner<Number>>()>;

template <Scalar Number>
using Factory = std::function<LearnerMaker<Number>(const EpisodicMdp&, const Parameters&)>;

/// Doubles serve `simulate` and `check`, rationals exact runs, intervals confirmation, and brackets `verify`.
using Factories = std::tuple<Factory<double>, Factory<Rational>, Factory<Interval>, Factory<Bracket>>;

/// For a learner that is built from a model and parameters in every number type, and can be copied.
template <template <class> class Own>
Factories factories_of() {
  const auto factory = []<Scalar Number>(std::type_identity<Number>) -> Factory<Number> {
    return [](const EpisodicMdp& mdp, const Parameters& parameters) -> LearnerMaker<Number> {
      return [untrained = Own<Number>(mdp, parameters)] { return std::make_unique<Own<Number>>(untrained); };
    };
  };
  return {factory(std::type_identity<double>()), factory(std::type_identity<Rational>()),
          factory(std::type_identity<Interval>()), factory(std::type_identity<Bracket>())};
}

/// A parameter that only some algorithms have. Regret leaves out as many agents, from 0 on, as one called `byzantine`.
struct OwnParameter {
  std::string name;
  std::function<OwnValue(const Parameters&)> default_value;  // which may read c, iota and those listed before it
  Count least = 0;
  Count most = limits::tuning;
  bool is_whole = false;
  std::vector<std::string_view> words;  // if there are any, it is one of them and no number
};

/// A row of the table of algorithms. It has no c or no iota if that default is empty.
struct AlgorithmEntry {
  std::string name;
  Factories factories;
  Properties properties;
  std::function<Real(const Parameters&)> default_c = [](const Parameters&) { return Real(1); };
  std::function<Real(const Parameters&)> default_iota = default_c;
  std::vector<OwnParameter> own;
  bool reads_t0_and_delta = false;                 // while it learns, so that a trace must state them
  std::function<void(const Parameters&)> require;  // refuses what the ranges above cannot
  /// Only for a learner far slower than ours. Budgets read it in place of a clock, so it need only be roughly right.
  std::function<double(const Shape&, int agents)> seconds_per_round;

  /// Of all its parameters, c and iota first.
  [[nodiscard]] std::vector<std::string_view> parameter_names() const;
  [[nodiscard]] bool has(std::string_view parameter) const;
};

/// An entry, from the table by its name or one's own.
class Algorithm {
 public:
  static constexpr std::string_view fedq_hoeffding = "fedq-hoeffding", fedq_bernstein = "fedq-bernstein",
                                    ucb_hoeffding = "ucb-hoeffding", ucb_bernstein = "ucb-bernstein",
                                    fedq_advantage = "fedq-advantage", byzan_ucbvi = "byzan-ucbvi",
                                    fed_ucbvi = "fed-ucbvi";

  Algorithm() : Algorithm(fedq_hoeffding) {}
  Algorithm(std::string_view name);
  Algorithm(const char* name) : Algorithm(std::string_view(name)) {}
  Algorithm(AlgorithmEntry entry) : entry_(std::make_shared<const AlgorithmEntry>(std::move(entry))) {}

  const AlgorithmEntry* operator->() const { return entry_.get(); }

 private:
  std::shared_ptr<const AlgorithmEntry> entry_;
};

/// Puts an entry in the table, where traces and front ends find it by its name.
void add_algorithm(AlgorithmEntry entry);
std::vector<std::string_view> algorithm_names();
std::optional<Algorithm> find_algorithm(std::string_view name);

}  // namespace fedq
