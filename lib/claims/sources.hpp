#pragma once

#include <mutex>

#include "fedq/claims/case.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/robust/simulation.hpp"

/// A source makes the paths of one case, and replays them in finer numbers. Threads may use one together.
namespace fedq::claims {

class EpisodicSource {
 public:
  using CaseType = Case;
  using PathType = Path;

  EpisodicSource(Case of, std::uint64_t seed, Effort effort);

  [[nodiscard]] const Case& subject() const { return case_; }
  [[nodiscard]] const Facts& facts() const { return *facts_; }
  [[nodiscard]] Count paths() const { return case_.paths; }
  /// The probability of each path of an exhaustive case.
  [[nodiscard]] const std::vector<Rational>& weights() const { return weights_; }
  /// What shrinking and climbing are charged for a round. One of a small case in doubles is the unit.
  [[nodiscard]] Count cost_of_round() const;

  [[nodiscard]] Path path(Count index) const;
  /// The first `rounds` rounds in the next finer numbers, if there are any that it is affordable and legal in.
  [[nodiscard]] std::optional<Path> sharpen(const Path& path, Count index, Count rounds) const;

  /// As many paths in doubles as a case of this size is given at the quick effort.
  [[nodiscard]] Count affordable_paths() const;
  /// The case with only as many episodes as the first `rounds` rounds of the path took.
  [[nodiscard]] Case shortened(const Path& path, Count rounds) const;
  /// A line for each of the first `rounds` rounds.
  static std::vector<std::string> narrate(const Path& path, Count rounds);

 private:
  void enumerate(const Learner<Rational>& learner, std::vector<trace::Round>& log, const Rational& chance,
                 Count episodes);
  std::shared_ptr<const Facts> facts_at(Precision precision) const;

  template <Ordered Number>
  Path play(const Simulation<Number>& simulation, Count index) const;
  template <Scalar Number>
  std::optional<Path> replay_in(Precision precision, Count rounds, std::invocable<Count> auto round_at) const;

  Case case_;
  std::uint64_t seed_;
  std::shared_ptr<const Facts> facts_;
  std::optional<Simulation<double>> rough_;
  std::optional<Simulation<Rational>> exact_;
  std::vector<std::vector<trace::Round>> logs_;
  std::vector<Rational> weights_;

  mutable std::mutex mutex_;
  mutable std::map<Precision, std::shared_ptr<const Facts>> finer_facts_;
  mutable std::tuple<std::optional<Learner<Interval>>, std::optional<Learner<Rational>>> untrained_;
};

class RobustSource {
 public:
  using CaseType = RobustCase;
  using PathType = RobustPath;

  RobustSource(RobustCase of, std::uint64_t seed, Effort effort);

  [[nodiscard]] const RobustCase& subject() const { return case_; }
  [[nodiscard]] const RobustFacts& facts() const { return *facts_; }
  [[nodiscard]] Count paths() const { return case_.paths; }
  [[nodiscard]] static std::span<const Rational> weights() { return {}; }
  [[nodiscard]] Count cost_of_round() const;

  [[nodiscard]] RobustPath path(Count index) const;
  [[nodiscard]] std::optional<RobustPath> sharpen(const RobustPath& path, Count index, Count rounds) const;

  /// As many paths in doubles as a case of this size is given at the quick effort.
  [[nodiscard]] Count affordable_paths() const;
  [[nodiscard]] RobustCase shortened(const RobustPath& /*path*/, Count /*rounds*/) const { return case_; }
  static std::vector<std::string> narrate(const RobustPath& path, Count rounds);

 private:
  template <Ordered Number>
  RobustPath play(const robust::Simulation<Number>& simulation, Count index) const;
  [[nodiscard]] std::shared_ptr<const RobustFacts> make_facts(Precision precision) const;

  RobustCase case_;
  std::uint64_t seed_;
  robust::Simulation<double> rough_;
  robust::Simulation<Rational> exact_;
  std::shared_ptr<const RobustFacts> exact_facts_;
  std::shared_ptr<const RobustFacts> facts_;
  Count most_exact_epochs_;
};

template <class T>
concept Source = std::same_as<T, EpisodicSource> || std::same_as<T, RobustSource>;

/// The least and greatest of the messages of the agents that `is_honest`.
template <Scalar Number>
void record_honest_range(const trace::Epoch<Number>& played, std::predicate<int> auto is_honest, RobustEpoch& epoch) {
  for (const auto& messages : played.messages) {
    std::optional<std::pair<Number, Number>> range;
    for (int agent = 0; agent < std::ssize(messages); ++agent) {
      if (!is_honest(agent)) continue;
      const Number& value = messages[agent].value;
      range = range ? std::pair(lesser(range->first, value), greater(range->second, value)) : std::pair(value, value);
    }
    if (!range) return;
    epoch.least_honest.push_back(to_real(range->first));
    epoch.most_honest.push_back(to_real(range->second));
  }
}

}  // namespace fedq::claims
