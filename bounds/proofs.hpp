#pragma once

#include <map>
#include <string>
#include <vector>

namespace fedq::claims {

/// The claims about runs that each proof uses directly. A statement that is false as printed is in no proof; its repair
/// is.
inline std::map<std::string, std::vector<std::string>> proof_steps() {
  return {// Rounds and weights.
          {"lemma-e.1c", {"eq-4"}},
          {"lemma-e.1d", {"lemma-e.1b", "lemma-e.1c"}},
          {"lemma-e.1e", {"lemma-e.1a", "lemma-e.1d"}},
          {"lemma-e.1f", {"lemma-e.1e"}},
          {"trigger-growth", {"eq-4"}},
          {"lemma-e.2c", {"lemma-e.1c"}},
          {"eq-20", {"lemma-e.1c"}},
          {"eq-23", {"lemma-e.1c"}},
          {"eq-24", {"eq-23"}},
          {"lemma-e.3", {"eq-20", "eq-24"}},
          {"eq-46", {"lemma-e.1c"}},
          {"eq-47", {"lemma-e.1c"}},
          {"eq-48", {"eq-20"}},
          {"eq-42", {"eq-46", "eq-47", "eq-48"}},
          {"eq-49", {"lemma-e.1e"}},
          {"eq-31", {"lemma-e.2b"}},
          {"eq-34", {"lemma-e.1c", "lemma-e.2c"}},
          {"eq-32", {"eq-34"}},
          {"eq-40", {"eq-31", "eq-32"}},
          // Optimism and regret.
          {"q-unrolled", {"eq-11", "eq-12", "eq-18", "eq-19", "lemma-e.2b"}},
          {"x1-optimism", {"lemma-e.2c"}},
          {"lemma-f.1-lower", {"eq-13", "q-unrolled", "x1-optimism"}},
          {"lemma-f.1-upper", {"q-unrolled", "x1-optimism"}},
          {"lemma-f.2", {"eq-13", "eq-16", "eq-17", "q-unrolled", "x1-optimism"}},
          {"lemma-f.3", {"lemma-f.1-lower", "lemma-f.1-upper", "lemma-f.2", "lemma-e.3", "eq-40"}},
          {"lemma-4.1-count", {"lemma-f.3", "eq-42"}},
          {"lemma-4.1-clip", {"lemma-4.1-count", "eq-43-repaired"}},
          {"gap-clip", {"eq-13", "lemma-f.1-lower", "lemma-f.2"}},
          {"f.4-bad-event", {"lemma-e.1e"}},
          {"lemma-4.2", {"regret-gaps", "gap-clip", "f.4-bad-event"}},
          {"thm-3.1", {"lemma-4.1-clip", "lemma-4.2", "eq-49"}},
          {"thm-3.1-m1", {"thm-3.1"}},
          {"x3-regret", {"lemma-f.3", "eq-42", "lemma-4.2"}},
          {"x6-regret", {"lemma-f.1-upper", "eq-40", "lemma-4.2"}},
          // The number of rounds.
          {"lemma-g.1a", {"lemma-4.1-count"}},
          {"lemma-5.1-count", {"lemma-g.1a", "gap-clip"}},
          {"lemma-5.1-prob", {"lemma-5.1-count", "lemma-g.1b"}},
          {"eq-59", {"lemma-5.1-prob"}},
          {"eq-62", {"eq-59", "lemma-g.1c"}},
          {"lemma-5.2", {"eq-62"}},
          {"lemma-5.3", {"eq-4", "lemma-g.1d"}},
          {"lemma-5.4a", {"lemma-5.1-count"}},
          {"lemma-5.4b", {"lemma-5.2", "lemma-5.3", "lemma-5.4a"}},
          {"type-1", {"trigger-growth"}},
          {"type-2", {"lemma-5.2", "lemma-5.3"}},
          {"type-3", {"lemma-5.3"}},
          {"type-4", {"lemma-5.4b"}},
          {"thm-3.3", {"type-1", "type-2", "type-3", "type-4", "eq-49"}},
          {"cor-3.4", {"thm-3.3"}},
          // Robust Fed-Q.
          {"rfq-bounded", {"rfq-message", "rfq-median-range"}},
          {"rfq-mom-radius", {"rfq-bounded"}},
          {"rfq-step", {"rfq-contraction", "rfq-error-split"}},
          {"rfq-unrolled", {"rfq-step"}},
          {"rfq-transient", {"rfq-unrolled"}},
          {"x5-error", {"rfq-mom-radius", "rfq-transient"}},
          {"rfq-main", {"rfq-mom-radius", "rfq-transient"}},
          {"rfq-speedup", {"rfq-main"}}};
}

}  // namespace fedq::claims
