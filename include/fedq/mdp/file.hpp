#pragma once

#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fedq/mdp/model.hpp"

namespace fedq {

/// An even start law over the states listed, or over all of the source's own if none is.
struct Starts {
  Starts() = default;
  Starts(int state) : states{state} {}
  explicit Starts(std::vector<int> states) : states(std::move(states)) {}

  std::vector<int> states;
};

/// Overrides for what a file or a family says.
struct ModelOptions {
  std::optional<int> horizon;
  std::optional<Rational> discount;
  std::optional<Starts> initial;
  bool rescale_rewards = false;
  bool needs_start_law = true;  // if not, a table that has none is read with an empty one, which only `solve` takes
};

struct LoadedMdp {
  Mdp mdp;
  std::vector<std::string> notes;  // each thing that was assumed or adjusted
};

/// Reads a fedq-mdp/1 model or a Gymnasium table. Messages call the text `name`.
LoadedMdp parse_mdp(std::string_view text, std::string_view name, const ModelOptions& options = {});

/// Takes a path, "-" for `standard_input`, a family such as "random:H=5,S=3,A=2,seed=1", or a named model.
LoadedMdp load_mdp(const std::string& source, const ModelOptions& options = {},
                   std::istream& standard_input = std::cin);

/// A family or a named model, even where a file has its name.
Mdp built_in_mdp(const std::string& name, const ModelOptions& options = {});

/// Refuses a model of the other kind, and says how to get this one.
EpisodicMdp episodic(Mdp mdp);
DiscountedMdp discounted(Mdp mdp);

/// One line of fedq-mdp/1 that reads back as the same model.
std::string to_json(const Mdp& mdp);

}  // namespace fedq
