#pragma once

#include <map>
#include <string>
#include <vector>

#include "fedq/mdp/model.hpp"

namespace fedq::oracle {

/// docs/trace-format.md says when each is broken.
enum class Rule : std::uint8_t { policy, trigger, sampling, message, update, value };
enum class Status : std::uint8_t { conforms, diverges, unchecked };
enum class Verdict : std::uint8_t { conforms, diverges, incomplete };

std::string_view name_of(Rule rule);
std::string_view name_of(Status status);
std::string_view name_of(Verdict verdict);

/// The first place where a rule was broken.
struct Divergence : Place {
  Rule rule = Rule::update;
  std::string quantity;  // what `expected` and `found` are
  double expected = 0;
  double found = 0;
  std::string equation;
  std::vector<std::pair<std::string, double>> inputs;  // enough to redo the equation by hand
  std::string hint;
};

/// A known mistake in an implementation. docs/slips.md lists them.
struct KnownSlip {
  std::string id;
  std::string name;
  std::string remedy;        // what to change in a run so that it would show
  Rule rule = Rule::update;  // that it breaks; those of `sampling` are in the agents, and not in the server
  bool operator==(const KnownSlip& other) const { return id == other.id; }
};

/// Every slip that is known for `algorithm`, in the order of `blind_to`.
std::vector<KnownSlip> known_slips(std::string_view algorithm);

struct Verification {
  Verdict verdict = Verdict::incomplete;
  std::string reason;  // for `incomplete`
  Count rounds = 0;
  std::map<Rule, Status> rules;
  Count updates = 0;      // of an episodic learner, that a logged q covered
  bool has_cases = true;  // whether the next three apply, which are FedQ's
  Count case_1_updates = 0;
  Count case_2_updates = 0;
  Count variance_updates = 0;  // of either case, in the first branch of (17)
  Count unjudged_updates = 0;
  double drift = 0;  // the furthest that a logged Q was from the paper's own on the same samples, over max(1, |Q|)
  std::vector<Divergence> divergences;  // earliest first
  std::vector<std::string> declared;    // what the learner says that it does its own way: replayed, and not judged
  std::vector<std::string> notes;       // what else the verdict does not show
  std::vector<KnownSlip> blind_to;      // the slips that would have passed on these samples as well
};

std::string describe(const Divergence& divergence);
std::string describe(const Verification& verification);

/// Whether it conforms and, if `strict`, is blind to no known slip.
bool passes(const Verification& verification, bool strict = false);

/// Values agree when |found - expected| <= tolerance * max(1, |expected|).
inline Rational default_tolerance() { return fraction(1, 1'000'000'000); }

/// A drift of more tolerances than this breaks the rule `update`.
inline constexpr int most_drift = 100;

}  // namespace fedq::oracle
