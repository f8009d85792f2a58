#pragma once

#include "fedq/claims/claim.hpp"
#include "fedq/trace/reader.hpp"

namespace fedq::claims {

enum class Effort : std::uint8_t { quick, full };

/// Sampled in doubles and replayed where it matters, sampled in rationals, or enumerated in rationals.
enum class Method : std::uint8_t { sampled, exact, exhaustive };

/// A model and an episodic learner to try claims on.
struct Case {
  std::string name;
  EpisodicMdp mdp;
  Settings settings;
  Method method = Method::sampled;
  Count paths = 0;  // 0 for as many as delta calls for and the effort allows
  Count most_rounds = limits::steps;
  bool tuning_waived = false;
  bool is_optional = false;  // if its paths cannot be played whole, the other cases give the verdict
};

struct RobustCase {
  std::string name;
  DiscountedMdp mdp;
  robust::Settings settings;
  Rational attack_size = robust::default_attack_size;  // what the attack was made with
  Method method = Method::sampled;
  Count paths = 0;
  bool is_optional = false;

  /// Whether its settings are tied to its model and size, so that it is neither shrunk nor climbed from.
  [[nodiscard]] bool is_hand_made() const {
    return !settings.q0.empty() || settings.allowed.alpha_above_one || settings.allowed.too_few_buckets;
  }
};

/// A run that was made elsewhere.
struct RecordedCase {
  std::string name;
  std::variant<std::shared_ptr<const Path>, std::shared_ptr<const RobustPath>> path;
  std::string defect;  // why no claim can be judged on it
};

using AnyCase = std::variant<Case, RobustCase, RecordedCase>;

const std::string& name_of(const AnyCase& any);

/// A user's choices, which replace those of each case that they apply to.
struct Overrides {
  std::optional<Algorithm> algorithm;
  std::optional<int> agents;
  std::optional<Count> episodes;
  std::optional<Rational> c;
  std::optional<Rational> iota;
  std::optional<Rational> delta;
  std::optional<Method> method;
  std::optional<Count> paths;
  std::optional<Variant> variant;

  std::optional<Count> samples;
  std::optional<int> byzantine;
  std::optional<std::string> attack;
  std::optional<Rational> attack_size;
  std::optional<int> buckets;
  std::optional<Rational> c1;
  std::optional<robust::Aggregator> aggregator;
};

void apply(const Overrides& overrides, Case& to);
void apply(const Overrides& overrides, RobustCase& to);

/// The built-in cases. docs/claims.md lists them. Here and in `cases_on`, a length that the user did not choose is
/// lowered to what can be judged whole, and a case's name gives the length that it has.
std::vector<AnyCase> standard_cases(Effort effort = Effort::quick, const Overrides& overrides = {});

/// The built-in case that has this name, with the overrides or without them.
AnyCase standard_case(std::string_view name, Effort effort = Effort::quick, const Overrides& overrides = {});

/// The cases for a user's model: each learner in doubles and in rationals, unless the overrides pick one.
std::vector<AnyCase> cases_on(const Mdp& mdp, const Overrides& overrides = {});

/// Reads a whole trace. A table entry is trusted to within `tolerance` * max(1, |entry|) unless it is exact.
RecordedCase read_case(trace::Reader& reader, double tolerance = screening_margin);

/// Path number `index` of a case, as `check` sees it first.
Path sample_path(const Case& of, std::uint64_t seed, Count index);
RobustPath sample_path(const RobustCase& of, std::uint64_t seed, Count index);

/// Cases that are each a step simpler, for shrinking.
std::vector<Case> simpler(const Case& than);
std::vector<RobustCase> simpler(const RobustCase& than);

}  // namespace fedq::claims
