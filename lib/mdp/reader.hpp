#pragma once

#include "fedq/mdp/file.hpp"
#include "json.hpp"

namespace fedq {

/// The rules for the numbers of a model, which both file formats share.
class ModelNumbers {
 public:
  /// A string is exact. A bare number is the simple fraction that it is a rounding of, if there is one.
  static Rational number(json::Value value);

  /// A row from its states and probabilities as listed. `label` names the row if it is refused.
  Law<Rational> law(json::Value row, std::span<const std::pair<int, json::Value>> entries, std::string_view label);

  /// Adds a note on the rows that were adjusted, if any were.
  void report(std::vector<std::string>& notes) const;

 private:
  int adjusted_rows_ = 0;
  Rational largest_residual_;
};

/// A model as its source gives it, before the options. The horizon of its shape is the length of its step axis.
struct Draft {
  Tables<Rational> tables;
  bool has_step_axis = false;
  std::optional<int> horizon;
  std::optional<Rational> discount;
  std::vector<std::string> notes;
};

Draft read_fedq_model(json::Value root);
Draft read_gymnasium_table(json::Value root, const ModelOptions& options);

/// None if `source` does not start with the name of a family.
std::optional<Draft> read_family(std::string_view source, const ModelOptions& options);

LoadedMdp finish(Draft draft, const ModelOptions& options);

/// Opens a file, or refuses with the system's reason.
std::ifstream open_input(const std::string& path);

}  // namespace fedq
