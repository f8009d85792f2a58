#pragma once

#include <functional>

#include "fedq/mdp/file.hpp"

namespace fedq {

/// One thing that an action can lead to.
struct ListedOutcome {
  int state = 0;
  int action = 0;
  int next = 0;  // -1 for a terminated move that names no state
  Rational probability;
  std::optional<Rational> reward;  // it counts by its mean over the outcomes of the action
  bool terminated = false;         // the move leads to an added state, which absorbs and pays 0
  bool rounded = false;            // the probability was a float, so its row may be mended to sum to 1
  int step = 0;                    // if the list has a step axis
};

/// A model as its source gives it. An action that has no outcome in a state is not available there.
struct OutcomeList {
  std::vector<ListedOutcome> outcomes;  // in any order
  int states = 0;                       // 0 for as many as the outcomes name
  int actions = 0;                      // likewise
  std::optional<int> steps;             // the length of the step axis, if the outcomes or the rewards have one
  bool outcomes_by_step = false;
  /// Added to the outcomes' own: none, one per pair, or one per triple. An action whose entry is empty is not
  /// available.
  std::vector<std::optional<Rational>> rewards;
  std::optional<Law<Rational>> initial;  // in any order
  bool initial_is_rounded = false;
  std::optional<int> horizon;
  std::optional<Rational> discount;
  Legend legend;  // it has endings only if the last state is already the added one

  // For messages: what the source is called, and where it has the row of an outcome.
  std::string name = "the model";
  std::function<std::string(std::size_t outcome)> place_of;
};

/// The model of a list of outcomes. Every reader of files ends here.
LoadedMdp build_mdp(OutcomeList list, const ModelOptions& options = {});

/// The simple fraction that a float is a rounding of, or else the number itself: 1/3 for 0.33333333333333337.
Rational unrounded(const Rational& written);

/// A float as it would be read from a file that has its shortest decimal. Refuses one that is not finite.
Rational read_float(double x);
Rational read_float(float x);

}  // namespace fedq
