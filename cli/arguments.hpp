#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fedq/core/error.hpp"
#include "fedq/mdp/file.hpp"
#include "fedq/number/text.hpp"

namespace fedq::cli {

/// A command line, split but not yet read. Each reader names the option in its refusals.
struct Arguments {
  std::string command;
  std::vector<std::string> words;
  std::map<std::string, std::string, std::less<>> options;  // a flag has an empty value

  [[nodiscard]] bool has(std::string_view name) const { return options.contains(name); }
  [[nodiscard]] bool has_any(std::span<const std::string_view> names) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  [[nodiscard]] std::optional<Rational> number(std::string_view name) const;
  [[nodiscard]] std::optional<Count> count(std::string_view name, Count least, Count most) const;
  [[nodiscard]] std::optional<int> small_count(std::string_view name, int least, int most) const;
  /// A list with commas.
  [[nodiscard]] std::vector<int> small_counts(std::string_view name, int least, int most) const;
  /// The index of the option's value among `choices`.
  [[nodiscard]] std::optional<std::size_t> choice(std::string_view name,
                                                  std::span<const std::string_view> choices) const;
  [[nodiscard]] std::uint64_t seed() const;

  /// Refuses any of these options, which would be ignored.
  void forbid(std::span<const std::string_view> names, std::string_view reason) const;
  void forbid(std::initializer_list<std::string_view> names, std::string_view reason) const {
    forbid(std::span(names), reason);
  }

  [[nodiscard]] LoadedMdp model(const std::string& source) const;
};

/// Runs `read`, and puts the option's name in front of any refusal.
auto for_option(std::string_view name, std::invocable auto read) {
  try {
    return read();
  } catch (const InputError& error) {
    refuse("{}: {}", name, error.what());
  }
}

/// The library puts the name of a setting in backquotes. Here it is an option.
std::string with_options_named(std::string message);

/// None if help or the version was asked for, and has been printed.
std::optional<Arguments> parse_command_line(int argc, const char* const* argv);

}  // namespace fedq::cli
