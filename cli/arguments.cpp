#include "arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

namespace fedq::cli {

std::vector<std::string> split_list(const std::string& list) {
  std::vector<std::string> parts;
  boost::split(parts, list, boost::is_any_of(","));
  return parts;
}

std::optional<std::string> Arguments::text(const Option& which) const {
  const auto found = options.find(which.name);
  return found == options.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Rational> Arguments::get(const Fraction& which) const {
  const auto given = text(which);
  return given ? std::optional(for_option(which.name, [&] { return parse_rational(*given); })) : std::nullopt;
}

std::optional<std::size_t> Arguments::choice(const Option& which, std::span<const std::string_view> choices) const {
  const auto given = text(which);
  if (!given) return std::nullopt;
  const auto found = std::ranges::find(choices, *given);
  if (found == choices.end())
    refuse("{}: {} is not one of {}", which.name, quote(*given), fmt::format("{}", fmt::join(choices, ", ")));
  return found - choices.begin();
}

void Arguments::forbid(Options some, std::string_view reason) const {
  for (const Option& which : some) {
    if (has(which)) refuse("{} does not apply {}", which.name, reason);
  }
}

std::vector<int> Arguments::get(const List& which) const {
  std::vector<std::string> parts;
  if (const auto list = text(which)) parts = split_list(*list);
  std::vector<int> counts(parts.size());
  std::ranges::transform(parts, counts.begin(), [&](const std::string& part) {
    return static_cast<int>(for_option(which.name, [&] { return parse_count(part, which.least, which.most); }));
  });
  return counts;
}

ModelOptions Arguments::model_options() const {
  ModelOptions options{.horizon = get(option::horizon),
                       .discount = get(option::discount),
                       .rescale_rewards = has(option::rescale_rewards),
                       .needs_start_law = command != "solve"};
  if (has(option::initial))
    options.initial = text(option::initial) == "uniform" ? Starts() : Starts(get(option::initial));
  return options;
}

LoadedMdp Arguments::model(const std::string& source) const {
  LoadedMdp loaded = load_mdp(source, model_options());
  for (std::string& note : loaded.notes) note = with_options_named(note);
  return loaded;
}

std::vector<std::string> Arguments::inputs() const {
  if (command != "check") return words;
  if (const auto traces = repeated.find(option::trace.name); traces != repeated.end()) {
    std::vector<std::string> files = traces->second;
    files.insert(files.end(), words.begin(), words.end());
    return files;
  }
  const auto input = text(option::mdp);
  return input ? std::vector{*input} : std::vector<std::string>();
}

}  // namespace fedq::cli
