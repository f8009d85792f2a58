#pragma once

#include "fedq/mdp/file.hpp"
#include "io/json.hpp"

namespace fedq {

/// The rules for the numbers of a model, which both file formats share.
class ModelNumbers {
 public:
  /// A string is exact. A bare number is the simple fraction that it is a rounding of, if there is one.
  static Rational number(json::Value value);

  /// A row from its states and probabilities as listed. The start law has no place.
  Law<Rational> law(json::Value row, std::span<const std::pair<int, json::Value>> entries, const Place& place);

  /// A row that is a list over all states, or an object from states.
  Law<Rational> row(json::Value row, int states, const Place& place);

  /// Adds a note on the rows that were adjusted, if any were.
  void report(std::vector<std::string>& notes) const;

 private:
  int adjusted_rows_ = 0;
  Rational largest_residual_;
  std::vector<std::pair<int, json::Value>> entries_;
};

/// A model as its source gives it, before the options. The horizon of its shape is the length of its step axis.
struct Draft {
  Tables<Rational> tables;
  bool has_step_axis = false;
  int added_states = 0;  // the last ones
  std::optional<int> horizon;
  std::optional<Rational> discount;
  std::vector<std::string> notes;
};

/// Sets the horizon or the discount that the object states.
void read_duration(json::Value root, Draft& draft);

Draft read_fedq_model(json::Value root);
/// A bare table, or an object that holds one as "P".
Draft read_gymnasium_model(json::Value root);
/// Whichever of the two it is.
Draft read_any_model(json::Value root);

LoadedMdp finish(Draft draft, const ModelOptions& options);

/// Runs `load`, and puts `name` in front of any refusal.
LoadedMdp named(std::string_view name, std::invocable auto load) {
  try {
    return load();
  } catch (const InputError& error) {
    refuse("{}: {}", name, error.what());
  }
}

}  // namespace fedq
