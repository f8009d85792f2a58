#pragma once

#include <array>
#include <optional>

#include "fedq/mdp/model.hpp"
#include "fedq/oracle/verification.hpp"

namespace fedq::oracle {

/// Enclosures between doubles settle the default tolerance; a finer one needs 50 digits.
inline bool needs_fine_numbers(const Rational& tolerance) { return tolerance < default_tolerance(); }

/// What each rule has come to so far.
class Findings {
 public:
  Findings(std::initializer_list<Rule> rules, const Rational& tolerance);

  void begin_round() { ++round_; }
  [[nodiscard]] Count round() const { return round_; }

  /// Whether low <= found <= high within the tolerance.
  Truth is_between(const Real& found, const Real& low, const Real& high);
  Truth agrees(const Real& found, const Real& expected) { return is_between(found, expected, expected); }

  /// Records one comparison. `describe` is called only for the first that fails.
  void judge(Rule rule, Truth truth, std::invocable auto describe) {
    State& state = states_[static_cast<std::size_t>(rule)];
    state.checked = true;
    state.unresolved |= truth == Truth::unknown;
    if (truth != Truth::no || state.first) return;
    Divergence& divergence = state.first.emplace(describe());
    divergence.rule = rule;
    if (divergence.round == 0) divergence.round = round_;
  }

  [[nodiscard]] Verification result() const;

 private:
  struct State {
    bool checked = false;
    bool unresolved = false;
    std::optional<Divergence> first;
  };

  std::vector<Rule> rules_;
  std::array<State, 6> states_;
  Real tolerance_;
  double rough_tolerance_;
  double largest_mismatch_ = 0;  // relative
  Count round_ = 0;
};

[[noreturn]] void refuse_algorithm(std::string_view name);

/// Whether the value that a slip would give is the one found, even if that went through float32.
bool explains(double slip, const Divergence& divergence);

/// A divergence at a cell, or at a triple if `action` is given.
Divergence at_cell(const Shape& shape, int cell, int action = -1);

/// "this is what A would give, or B".
std::string name_slips(const std::vector<std::string_view>& slips);

}  // namespace fedq::oracle
