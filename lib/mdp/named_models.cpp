#include <map>

#include "reader.hpp"

namespace fedq {

// Each was made to reach something that a random model does not.
std::optional<std::string_view> named_model(std::string_view name) {
  static const std::map<std::string_view, std::string_view> models{
      // The next state is a fair coin, and decides the last reward: the most noise that two steps can hold.
      {"lottery", R"({"horizon": 2, "initial": [1, 0], "rewards": [[[0, 0], [0, 0]], [[0, 0], [1, 0]]],
                    "transitions": [[[0.5, 0.5], [0.5, 0.5]], [[0.5, 0.5], [0.5, 0.5]]]})"},
      // One small gap among large ones, so that all four types of trigger occur.
      {"four-types", R"({"horizon": 2, "rewards": [[[1, 0], [1, 0]], [[1, 0], ["1/64", 0]]],
                       "transitions": [[[0.5, 0.5], [0.5, 0.5]], [[0.5, 0.5], [0.5, 0.5]]]})"},
      // A G-MDP with a tie in a state that the optimal policy never visits.
      {"off-support", R"({"horizon": 2, "initial": [1, 0], "rewards": [[[1, 0], [0, 0]], [[1, 0], [0.5, 0.5]]],
                        "transitions": [[[1, 0], [0.5, 0.5]], [[0, 1], [0, 1]]]})"},
      // Enough actions for Theorem 3.3 to beat the bound that needs no gap, even at M = 1.
      {"wide-bandit", R"({"horizon": 1, "rewards": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, "9/10"]],
                        "transitions": [[[1], [1], [1], [1], [1], [1], [1], [1], [1], [1], [1], [1], [1], [1], [1], [1]]]})"},
      // The examples of docs/errata.md.
      {"one-state", R"({"horizon": 2, "rewards": [[1, 0]], "transitions": [[[1], [1]]]})"},
      {"tied-arms", R"({"horizon": 1, "rewards": [[0.5, 0.5, 0]], "transitions": [[[1], [1], [1]]]})"},
      {"tied-roads", R"({"horizon": 2, "initial": [1, 0], "rewards": [[[0, 0], [0, 0]], [[1, 0], [1, 0]]],
                       "transitions": [[[1, 0], [0, 1]], [[1, 0], [0, 1]]]})"},
      {"swap", R"({"discount": 0.5, "rewards": [[0], [0]], "transitions": [[[0, 1]], [[1, 0]]]})"},
      {"coin", R"({"discount": 0.5, "rewards": [[1, 0], [-1, -1]],
                 "transitions": [[[0.5, 0.5], [0.25, 0.75]], [[0.5, 0.5], [0, 1]]]})"},
  };

  const auto found = models.find(name);
  return found == models.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace fedq
