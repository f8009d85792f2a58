#pragma once

#include <functional>

#include "fedq/report/figure.hpp"

namespace fedq::figures {

struct Recipe {
  std::string_view name;  // of its files
  std::function<Figure(std::uint64_t seed, int paths)> make;
};

enum class Tuning : std::uint8_t { experimental, proved };

/// Table 1, measured: the five algorithms on the models of Figures 1 and 2.
Figure table_1(std::uint64_t seed, int paths, Tuning tuning);
/// FedQ-Bernstein's regret over FedQ-Hoeffding's, as the tuning changes.
Figure bernstein_tunings(std::uint64_t seed, int paths);
/// The experiment of FedQ-Advantage's paper.
Figure advantage_experiment(std::uint64_t seed, int paths);

/// Figures 1 to 5, and then what the paper could not run.
std::vector<Recipe> paper_figures();

}  // namespace fedq::figures
