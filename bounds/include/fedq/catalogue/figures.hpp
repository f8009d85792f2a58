#pragma once

#include <functional>

#include "fedq/report/figure.hpp"

namespace fedq::figures {

struct Recipe {
  std::string_view name;  // of its files
  std::function<Figure(std::uint64_t seed, int paths)> make;
};

/// Figures 1 to 5, and then what the paper could not run.
std::vector<Recipe> paper_figures();

}  // namespace fedq::figures
