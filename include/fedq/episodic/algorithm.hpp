#pragma once

#include <functional>
#include <tuple>

#include "fedq/episodic/learner.hpp"

namespace fedq {

struct Parameters;

/// What hypotheses may assume of a learner. The default is nothing.
struct Properties {
  enum class Bonus : std::uint8_t { other, hoeffding, bernstein };

  Bonus bonus = Bonus::other;
  bool paper_rate = false;     // the updates (11) to (13), whatever the bonus; so only visited triples change
  bool paper_trigger = false;  // (4)
  bool one_agent = false;      // who ends a round after every episode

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

/// A row of the table of algorithms.
struct AlgorithmEntry {
  std::string name;
  Factories factories;
  Properties properties;
  std::function<Real(const Parameters&)> default_c = [](const Parameters&) { return Real(1); };
  std::function<Real(const Parameters&)> default_iota = default_c;
};

/// An entry, from the table by its name or one's own.
class Algorithm {
 public:
  static constexpr std::string_view fedq_hoeffding = "fedq-hoeffding", fedq_bernstein = "fedq-bernstein",
                                    ucb_hoeffding = "ucb-hoeffding", ucb_bernstein = "ucb-bernstein";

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
