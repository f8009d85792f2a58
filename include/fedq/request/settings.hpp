#pragma once

#include <map>
#include <span>

#include "fedq/core/error.hpp"
#include "fedq/mdp/file.hpp"
#include "fedq/number/text.hpp"
#include "fedq/request/table.hpp"

namespace fedq::request {

/// Runs `read`, and puts the setting's name in front of any refusal.
auto for_setting(const Setting& which, std::invocable auto read) {
  try {
    return read();
  } catch (const InputError& error) {
    refuse("`{}`: {}", which.name, error.what());
  }
}

/// The parts between commas.
std::vector<std::string> split_list(const std::string& list);

/// What a user chose, as text that is not yet read. Each reader names the setting in its refusals.
struct Settings {
  std::map<std::string, std::string, std::less<>> values;  // a flag that is on has an empty one
  std::vector<std::string> traces;                         // for `check`: every value of `trace`
  std::vector<std::string> program;                        // the words of a command that runs a learner

  void set(const Setting& which, std::string value = {}) { values[std::string(which.name)] = std::move(value); }
  void erase(const Setting& which) { values.erase(std::string(which.name)); }

  [[nodiscard]] bool has(const Setting& which) const { return values.contains(which.name); }
  [[nodiscard]] std::optional<std::string> text(const Setting& which) const;
  [[nodiscard]] std::optional<Rational> get(const Fraction& which) const;
  [[nodiscard]] std::vector<int> get(const List& which) const;
  template <std::integral Integer>
  [[nodiscard]] std::optional<Integer> get(const Whole<Integer>& which) const {
    const auto given = text(which);
    if (!given) return std::nullopt;
    return static_cast<Integer>(for_setting(which, [&] { return parse_count(*given, which.least, which.most); }));
  }
  template <std::size_t Size>
  [[nodiscard]] std::optional<std::size_t> get(const Choice<Size>& which) const {
    return choice(which, which.choices);
  }
  /// The index of the setting's value among `choices`.
  [[nodiscard]] std::optional<std::size_t> choice(const Setting& which,
                                                  std::span<const std::string_view> choices) const;
  [[nodiscard]] std::uint64_t seed() const { return get(setting::seed).value_or(0); }
  [[nodiscard]] ModelOptions model_options() const;

  /// Refuses any of these settings, which would be ignored.
  void forbid(Group some, std::string_view reason) const;

  /// Runs `work` on as many threads as `jobs` allows.
  void with_jobs(const std::function<void()>& work) const;
};

}  // namespace fedq::request
