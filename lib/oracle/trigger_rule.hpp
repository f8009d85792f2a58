#pragma once

#include <span>

#include "fedq/episodic/parameters.hpp"
#include "fedq/trace/record.hpp"
#include "findings.hpp"

namespace fedq::oracle {

/// Whether each round ended when (4) says.
class TriggerRule {
 public:
  TriggerRule(Parameters parameters, Findings& findings);

  /// `visits` is N^k by triple.
  void judge(const trace::Round& round, std::span<const Count> visits, const VisitLimits& limits);

 private:
  struct Breach {
    bool played_on = false;  // or else stopped early
    int agent = -1;
    int cell = 0;
    Count count = 0;
  };

  std::optional<Divergence> judge_logged_limits(const trace::Round& round, std::span<const Count> visits,
                                                const VisitLimits& limits);
  std::optional<Breach> find_breach(const trace::Round& round, const VisitLimits& limits);
  std::optional<Breach> played_on(const Moves& moves, bool in_order, std::span<const Count> limits);
  Divergence describe(const Breach& breach, const trace::Round& round, std::span<const Count> visits,
                      const VisitLimits& limits);

  /// Whether `mistaken_`, which it fills with the limits of a learner with this slip, differs from `limits`.
  bool mistake(const Slip& slip, const Policy& policy, std::span<const Count> visits, const VisitLimits& limits);
  void look_for_slips(const trace::Round& round, std::span<const Count> visits, const VisitLimits& limits);

  Parameters parameters_;
  Findings& findings_;
  std::vector<Count> own_;                 // one agent's visits; all 0 between calls
  std::optional<Divergence> ended_early_;  // which only the last round may
  Watches watches_;
  std::map<const Slip*, int> evidence_;  // from the rounds before this one, since the last may end anywhere
  std::vector<Count> mistaken_;
};

}  // namespace fedq::oracle
