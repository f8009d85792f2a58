#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fedq/core/error.hpp"
#include "fedq/mdp/file.hpp"
#include "fedq/number/text.hpp"
#include "options.hpp"

namespace fedq::cli {

/// Runs `read`, and puts the option's name in front of any refusal.
auto for_option(std::string_view name, std::invocable auto read) {
  try {
    return read();
  } catch (const InputError& error) {
    refuse("{}: {}", name, error.what());
  }
}

/// The parts between commas.
std::vector<std::string> split_list(const std::string& list);

/// A command line, split but not yet read. Each reader names the option in its refusals.
struct Arguments {
  std::string command;
  std::vector<std::string> words;
  std::map<std::string, std::string, std::less<>> options;        // a flag has an empty value
  std::vector<std::string> program;                               // the words after `--`, which run a learner
  std::map<std::string_view, std::vector<std::string>> repeated;  // every value of an option that may repeat

  [[nodiscard]] bool has(const Option& which) const { return options.contains(which.name); }
  [[nodiscard]] std::optional<std::string> text(const Option& which) const;
  [[nodiscard]] std::optional<Rational> get(const Fraction& which) const;
  [[nodiscard]] std::vector<int> get(const List& which) const;
  template <std::integral Integer>
  [[nodiscard]] std::optional<Integer> get(const Whole<Integer>& which) const {
    const auto given = text(which);
    if (!given) return std::nullopt;
    return static_cast<Integer>(for_option(which.name, [&] { return parse_count(*given, which.least, which.most); }));
  }
  template <std::size_t Size>
  [[nodiscard]] std::optional<std::size_t> get(const Choice<Size>& which) const {
    return choice(which, which.choices);
  }
  /// The index of the option's value among `choices`.
  [[nodiscard]] std::optional<std::size_t> choice(const Option& which, std::span<const std::string_view> choices) const;
  [[nodiscard]] std::uint64_t seed() const { return get(option::seed).value_or(0); }

  /// Refuses any of these options, which would be ignored.
  void forbid(Options some, std::string_view reason) const;

  [[nodiscard]] ModelOptions model_options() const;
  [[nodiscard]] LoadedMdp model(const std::string& source) const;
  /// The files that the command reads, which it may not write.
  [[nodiscard]] std::vector<std::string> inputs() const;
};

/// The library puts the name of a setting in backquotes. Here it is an option.
std::string with_options_named(std::string message);

}  // namespace fedq::cli
