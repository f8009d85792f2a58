#pragma once

#include <map>

#include "fedq/mdp/outcomes.hpp"
#include "io/json.hpp"

namespace fedq {

/// What both file formats share: the rules for numbers, the keys beside the tables, and where each row was.
class ModelFile {
 public:
  explicit ModelFile(json::Value root) { list.name = root.place(); }

  /// A string is exact. A bare number is the simple fraction that it is a rounding of, if there is one.
  static Rational number(json::Value value);

  /// None for null and minus infinity, which say that the action is not available.
  static std::optional<Rational> reward(json::Value value);

  /// Refuses other keys, and says what those of other tools are called here.
  static void allow_only(json::Value root, std::initializer_list<std::string_view> keys);

  /// Takes the horizon and the discount that the object states.
  void read_duration(json::Value root);

  /// Takes a row over the states, or one state.
  void read_start_law(json::Value law);

  /// An index, or a name if the states have names.
  [[nodiscard]] int state(json::Value value) const;
  [[nodiscard]] std::optional<int> find_state(std::string_view name) const;
  void name_states(std::vector<std::string> names);

  /// Takes the outcomes that `add` appends as those of `row`. With none, the row is refused as one that sums to 0.
  /// If `add` returns false, the action is not available.
  void read_row(json::Value row, const ListedOutcome& blank, std::predicate auto add) {
    const std::size_t first = list.outcomes.size();
    if (!add()) return list.outcomes.resize(first);
    if (list.outcomes.size() == first) list.outcomes.push_back(blank);
    rows_.emplace_back(first, row);
  }

  /// It must not outlive the document.
  OutcomeList finish();

  OutcomeList list;

 private:
  std::vector<std::pair<std::size_t, json::Value>> rows_;  // each with its first outcome
  std::map<std::string, int, std::less<>> states_;
};

/// With `is_discounted`, a file that states no horizon is taken to have no steps.
OutcomeList read_fedq_model(json::Value root, bool is_discounted);
/// Whether the states are its keys.
bool is_bare_table(json::Value root);
/// A bare table, or an object that holds one as "P".
OutcomeList read_gymnasium_model(json::Value root);
/// Whichever of the two it is.
OutcomeList read_any_model(json::Value root, bool is_discounted = false);

/// Refuses a CSV, NumPy or pickle file, and says how to convert it.
void refuse_other_formats(std::string_view text, std::string_view name);

}  // namespace fedq
