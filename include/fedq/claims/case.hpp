#pragma once

#include "fedq/claims/claim.hpp"
#include "fedq/claims/source.hpp"
#include "fedq/trace/reader.hpp"

namespace fedq::claims {

/// A model and a learner to try claims on.
template <Recorded P, std::derived_from<Tables<Rational>> Model, std::copyable Chosen>
struct SimulatedCase {
  using PathType = P;

  std::string name;
  Model mdp;
  Chosen settings;
  Method method = Method::sampled;
  Count paths = 0;  // 0 for as many as delta calls for and the effort allows
  Count most_rounds = limits::steps;
  bool tuning_waived = false;
  bool is_optional = false;  // if its paths cannot be played whole, the other cases give the verdict

  // For an episodic model. Any but these defaults are played an episode at a time.
  StartRule starts = StartRule::random;
  std::vector<int> speeds;  // the episodes in each agent's turn, cut or repeated to fit the agents; none if in step

  SolvedPointer solved;  // shared with other cases, and used only while it is that of `mdp`
  bool is_long = false;  // in windows, a path may take many times the usual limit of work

  [[nodiscard]] RunKind run_kind() const { return P::kind; }
};

using Case = SimulatedCase<Path, EpisodicMdp, Settings>;
using RobustCase = SimulatedCase<RobustPath, DiscountedMdp, robust::Settings>;

/// A run that was made elsewhere, or several with one model and the same settings.
struct RecordedCase {
  std::string name;
  PathPointer path;
  std::string defect;  // why no claim can be judged on it

  // Traces that are read again as they are judged. `path` then has no rounds, and only the facts that they all share.
  std::vector<std::string> files;
  double tolerance = screening_margin;
  Count repeats = 0;  // the files whose samples are those of another, or the start of them

  std::string long_file;  // one trace that is read again in windows; `path` is then its last

  [[nodiscard]] RunKind run_kind() const;
};

std::unique_ptr<Source> open_source(const Case& of, const Opening& how);
std::unique_ptr<Source> open_source(const RobustCase& of, const Opening& how);
std::unique_ptr<Source> open_source(const RecordedCase& of, const Opening& how);

inline bool is_judged_on(const Claim& claim, const AnyCase& on) {
  return claim.is_on(on.kind()) && (!on.rung || claim.kind == Kind::big_o) &&
         (!on.only_streaming || *on.only_streaming == claim.on_runs()->streams());
}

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
  OwnValues own;  // and `byzantine` and `attack` below, for an algorithm that has them

  std::optional<Count> samples;
  std::optional<int> byzantine;
  std::optional<std::string> attack;
  std::optional<Rational> attack_size;
  std::optional<int> buckets;
  std::optional<Rational> c1;
  std::optional<robust::Aggregator> aggregator;
  std::optional<robust::Attack> own_attack;  // in place of `attack`

  std::optional<StartRule> starts;
  std::vector<int> speeds;  // one for each agent

  [[nodiscard]] bool is_empty() const;
  /// Whether they set what a ladder sets for itself: a size, or how its runs are sampled.
  [[nodiscard]] bool fix_the_runs() const;
};

void apply(const Overrides& overrides, Case& to);
void apply(const Overrides& overrides, RobustCase& to);

/// The cases that each paper's folder in bounds/ lists, each named by its model alone.
std::vector<Case> gap_dependent_cases(Effort effort);
std::vector<RobustCase> robust_fed_q_cases();
std::vector<std::vector<AnyCase>> gap_dependent_ladders();
std::vector<std::vector<AnyCase>> robust_fed_q_ladders();
/// Those of Table 1's other learners are reserved, unless the user names that algorithm.
std::vector<Case> fedq_advantage_cases();
std::vector<Case> byzan_ucbvi_cases();
std::vector<Case> fed_ucbvi_cases();
std::vector<std::vector<AnyCase>> worst_case_ladders();

/// The built-in cases, and then the ladders unless the overrides fix the runs. docs/claims.md lists them. Here and in
/// `cases_on`, a length that the user did not choose is lowered to what can be judged whole, and a case's name gives
/// the length that it has.
std::vector<AnyCase> standard_cases(Effort effort = Effort::quick, const Overrides& overrides = {});

/// The built-in case that has this name, with the overrides or without them.
AnyCase standard_case(std::string_view name, Effort effort = Effort::quick, const Overrides& overrides = {});

/// The cases for a user's model: each learner in doubles and in rationals, unless the overrides pick one. Where
/// the usual length can be judged only in windows, the claims that need a whole path get a shorter case of their own.
std::vector<AnyCase> cases_on(const Mdp& mdp, const Overrides& overrides = {});

/// Reads a whole trace. A table entry is trusted to within `tolerance` * max(1, |entry|) unless it is exact.
RecordedCase read_case(trace::Reader& reader, double tolerance = screening_margin);

/// The same for a file. One that does not fit the first window is not kept, but read again as it is judged.
RecordedCase read_case(const std::string& file, double tolerance = screening_margin,
                       std::vector<std::string>* notes = nullptr, const Windows& sizes = {});

/// A case for each model and settings among these traces, of which a thread holds one at a time. What was adjusted
/// in the models, and which traces repeat a run, is added to `notes`.
std::vector<RecordedCase> read_cases(const std::vector<std::string>& files, double tolerance = screening_margin,
                                     std::vector<std::string>* notes = nullptr);

/// Path number `index` of a case, as `check` sees it first.
template <Openable C>
typename C::PathType sample_path(const C& of, std::uint64_t seed, Count index) {
  return static_cast<const typename C::PathType&>(*open_source(of, {seed})->path(index, {}));
}

}  // namespace fedq::claims
