#pragma once

#include <array>
#include <optional>

#include "blindness.hpp"
#include "fedq/mdp/model.hpp"
#include "fedq/oracle/verification.hpp"

namespace fedq::oracle {

/// Enclosures between doubles settle the default tolerance; a finer one needs 50 digits.
inline bool needs_fine_numbers(const Rational& tolerance) { return tolerance < default_tolerance(); }

/// What each rule has come to so far.
class Findings {
 public:
  Findings(std::initializer_list<Rule> rules, const Rational& tolerance, Slips slips = {});

  Blindness& blindness() { return blindness_; }

  void begin_round() { ++round_; }
  [[nodiscard]] Count round() const { return round_; }
  [[nodiscard]] bool has_diverged(Rule rule) const { return states_[static_cast<std::size_t>(rule)].first.has_value(); }

  /// Whether low <= found <= high within the tolerance. A NaN or an infinity never is.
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
    if (divergence.round < 0) divergence.round = round_;
  }

  /// Holds a logged Q against the one that the paper's learner reaches on the same samples by itself. Once an update or
  /// a value has diverged, the two part for that reason, and the drift is only measured.
  void judge_drift(const Real& found, const Real& own, const Place& place) {
    const double drift = std::abs(to_double(found) - to_double(own)) / std::max(1.0, std::abs(to_double(own)));
    drift_ = std::max(drift_, drift);
    if (has_diverged(Rule::update) || has_diverged(Rule::value) || has_diverged(Rule::message)) return;
    const double width = own.bracket().high - own.bracket().low;
    if (drift + width < rough_tolerance_ * most_drift / 2) return;
    const Truth truth = abs(found - own) <= most_drift * tolerance_ * greater(abs(own), 1);
    judge(Rule::update, truth, [&] { return describe_drift({place}, found, own); });
  }

  /// `updates` were held against a logged table, and `unjudged` were not.
  [[nodiscard]] Verification result(Count updates, Count unjudged) const;

 private:
  struct State {
    bool checked = false;
    bool unresolved = false;
    std::optional<Divergence> first;
  };

  [[nodiscard]] Divergence describe_drift(Divergence place, const Real& found, const Real& own) const;

  std::vector<Rule> rules_;
  std::array<State, 6> states_;
  Real tolerance_;
  double rough_tolerance_;
  Blindness blindness_;
  double largest_mismatch_ = 0;  // relative
  double drift_ = 0;
  Count round_ = 0;
};

[[noreturn]] void refuse_algorithm(std::string_view name);

/// Whether the value that a slip would give is the one found, even if that went through float32.
bool explains(double slip, const Divergence& d);

inline constexpr std::string_view slip_found = "this is what a known slip gives";

/// "this is what A would give, or B", or `otherwise` if there is no slip.
std::string name_slips(const std::vector<std::string_view>& slips, std::string_view otherwise);

/// Names those of the slips whose function `member` gives the value found.
template <std::semiregular Function>
std::string hint_for(const Divergence& d, const Slips& slips, Function Slip::* member, const auto& inputs,
                     std::string_view otherwise) {
  std::vector<std::string_view> matches;
  for (const Slip* slip : slips) {
    if (slip->*member != nullptr && explains((slip->*member)(inputs), d)) matches.push_back(slip->name);
  }
  return name_slips(matches, otherwise);
}

}  // namespace fedq::oracle
