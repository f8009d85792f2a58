#include "arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "fedq/number/text.hpp"

namespace fedq::cli {

bool Arguments::has_any(std::span<const std::string_view> names) const {
  return std::ranges::any_of(names, [&](std::string_view name) { return has(name); });
}

std::optional<std::string> Arguments::text(std::string_view name) const {
  const auto found = options.find(name);
  return found == options.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Rational> Arguments::number(std::string_view name) const {
  const auto given = text(name);
  return given ? std::optional(for_option(name, [&] { return parse_rational(*given); })) : std::nullopt;
}

std::optional<Count> Arguments::count(std::string_view name, Count least, Count most) const {
  const auto given = text(name);
  return given ? std::optional(for_option(name, [&] { return parse_count(*given, least, most); })) : std::nullopt;
}

std::optional<int> Arguments::small_count(std::string_view name, int least, int most) const {
  return count(name, least, most);
}

std::optional<std::size_t> Arguments::choice(std::string_view name, std::span<const std::string_view> choices) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  const auto found = std::ranges::find(choices, *given);
  if (found == choices.end())
    refuse("{}: {} is not one of {}", name, quote(*given), fmt::format("{}", fmt::join(choices, ", ")));
  return found - choices.begin();
}

std::uint64_t Arguments::seed() const { return count("--seed", 0, std::numeric_limits<Count>::max()).value_or(0); }

void Arguments::forbid(std::span<const std::string_view> names, std::string_view reason) const {
  for (const std::string_view name : names) {
    if (has(name)) refuse("{} does not apply {}", name, reason);
  }
}

std::vector<int> Arguments::small_counts(std::string_view name, int least, int most) const {
  std::vector<std::string> parts;
  if (const auto list = text(name)) boost::split(parts, *list, boost::is_any_of(","));
  std::vector<int> counts(parts.size());
  std::ranges::transform(parts, counts.begin(), [&](const std::string& part) {
    return static_cast<int>(for_option(name, [&] { return parse_count(part, least, most); }));
  });
  return counts;
}

LoadedMdp Arguments::model(const std::string& source) const {
  ModelOptions options{.horizon = small_count("--horizon", 1, limits::horizon),
                       .discount = number("--discount"),
                       .rescale_rewards = has("--rescale-rewards"),
                       .needs_start_law = command != "solve"};
  if (has("--initial"))
    options.initial = text("--initial") == "uniform" ? Starts() : Starts(small_counts("--initial", 0, limits::triples));
  return load_mdp(source, options);
}

}  // namespace fedq::cli
