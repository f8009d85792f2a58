#pragma once

#include <map>
#include <string>

namespace fedq::claims {

/// The greatest power of each parameter in each big-O claim, logarithms aside. They label the table of exponents; the
/// verdicts come from the claims' own expressions.
inline std::map<std::string, std::map<std::string, double>> stated_exponents() {
  const std::string effective_horizon = "1/(1-gamma)";
  return {{"eq-42", {{"H", 4}, {"S", 1}, {"A", 1}, {"M", 1}}},
          {"lemma-f.3", {{"H", 2.5}, {"S", 0.5}, {"A", 0.5}}},
          {"lemma-4.1-count", {{"H", 6}, {"S", 1}, {"A", 1}, {"M", 1}, {"ln T", 1}}},
          {"lemma-4.1-clip", {{"H", 6}, {"S", 1}, {"A", 1}, {"M", 1}, {"ln T", 1}}},
          {"thm-3.1", {{"H", 6}, {"S", 1}, {"A", 1}, {"M", 1}, {"1/gap", 1}, {"ln T", 1}}},
          {"thm-3.1-m1", {{"H", 6}, {"S", 1}, {"A", 1}, {"1/gap", 1}, {"ln T", 1}}},
          {"x6-regret", {{"H", 5}, {"S", 1}, {"A", 1}, {"M", 1}, {"1/gap", 1}, {"ln T", 1}}},
          {"type-1", {{"H", 3}, {"S", 1}, {"A", 1}, {"M", 1}}},
          {"type-2", {{"H", 3}, {"S", 1}, {"A", 1}, {"1/gap", 0}}},
          {"type-3", {{"H", 3}, {"S", 1}, {"A", 0}, {"1/gap", 0}}},
          {"type-4", {{"H", 2}, {"ln T", 1}}},
          {"thm-3.3", {{"H", 3}, {"S", 1}, {"A", 1}, {"M", 1}, {"1/gap", 0}, {"ln T", 1}}},
          {"cor-3.4", {{"H", 3}, {"S", 1}, {"A", 1}, {"1/gap", 0}}},
          {"table-1-hoeffding-regret", {{"H", 2}, {"S", 0.5}, {"A", 0.5}, {"M", 0.5}, {"T", 0.5}}},
          {"table-1-bernstein-regret", {{"H", 1.5}, {"S", 0.5}, {"A", 0.5}, {"M", 0.5}, {"T", 0.5}}},
          {"table-1-advantage-regret", {{"H", 1}, {"S", 0.5}, {"A", 0.5}, {"M", 0.5}, {"T", 0.5}}},
          {"table-1-byzan-regret", {{"H", 1.5}, {"S", 1}, {"A", 0.5}, {"M", 0.5}, {"T", 0.5}}},
          {"table-1-byzan-regret-unguarded", {{"H", 1.5}, {"S", 1}, {"A", 0.5}, {"M", 0.5}, {"T", 0.5}}},
          {"table-1-ucbvi-code-regret", {{"H", 1}, {"S", 0.5}, {"A", 0.5}, {"M", 0.5}, {"T", 0.5}}},
          {"table-1-hoeffding-rounds", {{"H", 3}, {"S", 1}, {"A", 1}, {"M", 1}, {"T", 0}, {"ln T", 1}}},
          {"table-1-bernstein-rounds", {{"H", 3}, {"S", 1}, {"A", 1}, {"M", 1}, {"T", 0}, {"ln T", 1}}},
          {"table-1-advantage-rounds", {{"H", 2}, {"S", 1}, {"A", 1}, {"M", 1}, {"T", 0}, {"ln T", 1}}},
          {"table-1-byzan-rounds", {{"H", 1}, {"S", 1}, {"A", 1}, {"M", 1}, {"T", 0}, {"ln T", 1}}},
          {"table-1-ucbvi-code-rounds", {{"H", 1}, {"S", 1}, {"A", 1}, {"M", 1}, {"T", 0}, {"ln T", 1}}},
          {"rfq-mom-radius", {{"M", -0.5}, {"T", -0.5}, {"B", 0.5}, {effective_horizon, 1.5}}},
          {"rfq-main", {{"M", -0.5}, {"T", -0.5}, {"B", 0.5}, {effective_horizon, 2.5}}},
          {"rfq-speedup", {{"M", -0.5}, {"T", -0.5}, {effective_horizon, 2.5}}}};
}

}  // namespace fedq::claims
