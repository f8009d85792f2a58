#pragma once

#include <any>
#include <memory>

#include "fedq/claims/run.hpp"
#include "fedq/sampling/random.hpp"

/// All that the checker knows of a case. A new kind of run brings a path, its facts, and a case that opens a source.
namespace fedq::claims {

enum class Effort : std::uint8_t { quick, full };

/// Sampled in doubles and replayed where it matters, sampled in rationals, or enumerated in rationals.
enum class Method : std::uint8_t { sampled, exact, exhaustive };

/// How a case is opened. What is given here replaces the case's own.
struct Opening {
  std::uint64_t seed = 0;
  Effort effort = Effort::quick;
  std::optional<Count> paths;
  std::optional<Method> method;
};

/// A case's place on a ladder.
struct Rung {
  std::string name;             // of the ladder
  std::string parameter;        // that grows along it
  bool is_logarithmic = false;  // it spans so many decades that growth like a power of ln(parameter) shows
  double value = 0;

  /// "trap/H=16".
  [[nodiscard]] std::string label() const;
};

class Source;

template <class C>
concept Openable = std::copyable<C> && requires(const C& of, const Opening& how) {
  { of.name } -> std::convertible_to<std::string>;
  { of.run_kind() } -> std::same_as<RunKind>;
  { open_source(of, how) } -> std::same_as<std::unique_ptr<Source>>;
};

/// A case of any kind. Copies share it.
class AnyCase {
 public:
  template <class C>
    requires(!std::same_as<C, AnyCase>) && Openable<C>
  AnyCase(C of)
      : name_(of.name),
        kind_(of.run_kind()),
        held_(std::make_shared<const std::any>(std::move(of))),
        open_([](const AnyCase& any, const Opening& how) { return open_source(*any.get<C>(), how); }) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const RunKind& kind() const { return kind_; }
  [[nodiscard]] std::unique_ptr<Source> open(const Opening& how) const;

  /// Null if it is of another type.
  template <Openable C>
  [[nodiscard]] const C* get() const {
    return std::any_cast<C>(held_.get());
  }

  std::optional<Rung> rung;
  /// A `Case` only for claims with a hypothesis that it meets, and would not meet with FedQ as its learner.
  bool is_reserved = false;
  /// If given, it is only for the claims that stream, or only for the others.
  std::optional<bool> only_streaming;

 private:
  std::string name_;
  RunKind kind_;
  std::shared_ptr<const std::any> held_;
  std::unique_ptr<Source> (*open_)(const AnyCase&, const Opening&);
};

using PathPointer = std::shared_ptr<const CommonPath>;

/// Makes the paths of one case. Threads may use it together.
class Source {
 public:
  virtual ~Source() = default;

  /// The case, with its number of paths made definite.
  [[nodiscard]] virtual AnyCase subject() const = 0;
  [[nodiscard]] virtual const CommonFacts& facts() const = 0;
  /// The last window of a path, after the others went to `windows`. A source may always give the whole path instead.
  [[nodiscard]] virtual PathPointer path(Count index, const Windows& windows) const = 0;
  /// Likewise the first `rounds` rounds in the numbers next finer than those of `last`, a result of this or of `path`.
  /// Null if there are none that it is affordable and legal in.
  [[nodiscard]] virtual PathPointer sharpen(const CommonPath& /*last*/, Count /*index*/, Count /*rounds*/,
                                            const Windows& /*windows*/) const {
    return nullptr;
  }

  // For shrinking and climbing: cases that are each a step simpler, the case cut down to the first rounds of a path,
  // and a random small change, which may be invalid.
  [[nodiscard]] virtual std::vector<AnyCase> simpler() const { return {}; }
  [[nodiscard]] virtual std::optional<AnyCase> shortened(Count /*index*/, Count /*rounds*/) const {
    return std::nullopt;
  }
  [[nodiscard]] virtual std::optional<AnyCase> mutated(Random& /*random*/) const { return std::nullopt; }
  /// As many paths in doubles as a case of this size is given at the quick effort.
  [[nodiscard]] virtual Count affordable_paths() const { return 0; }

  /// Empty unless the path has a name of its own.
  [[nodiscard]] virtual std::string file_of(Count /*index*/) const { return ""; }

  // For a witness: the model as fedq-mdp/1, the settings in words, and a line for each of the first rounds.
  [[nodiscard]] virtual std::string model() const { return ""; }
  [[nodiscard]] virtual std::string settings() const { return ""; }
  [[nodiscard]] virtual std::vector<std::string> narrate(const CommonPath& /*path*/, Count /*rounds*/) const {
    return {};
  }

  Count paths = 1;
  std::vector<Rational> weights;  // the probability of each path of an exhaustive case
  bool can_sharpen = false;       // if not, its own numbers confirm a failure
  bool streams_further = false;   // a path that is cut when it is kept whole goes on in windows
  bool is_one_run = true;         // and no sample of a law
  bool is_recorded = false;       // so there are no more paths to be had
  Count repeats = 0;              // paths that are judged, but are not independent of the others
  bool has_noise = true;          // if not, one path stands for all
  bool is_optional = false;       // if its paths are cut, the other cases give the verdict
  std::string defect;             // why no claim can be judged on it
  Count cost_of_setup = 1;        // what shrinking and climbing are charged; a round of a small case in doubles is 1
  Count cost_of_round = 1;
};

inline std::unique_ptr<Source> AnyCase::open(const Opening& how) const { return open_(*this, how); }

}  // namespace fedq::claims
