#include "fedq/request/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "fedq/core/parallel.hpp"

namespace fedq::request {

std::vector<std::string> split_list(const std::string& list) {
  std::vector<std::string> parts;
  boost::split(parts, list, boost::is_any_of(","));
  return parts;
}

std::optional<std::string> Settings::text(const Setting& which) const {
  const auto found = values.find(which.name);
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Rational> Settings::get(const Fraction& which) const {
  const auto given = text(which);
  return given ? std::optional(for_setting(which, [&] { return parse_rational(*given); })) : std::nullopt;
}

std::optional<std::size_t> Settings::choice(const Setting& which, std::span<const std::string_view> choices) const {
  const auto given = text(which);
  if (!given) return std::nullopt;
  const auto found = std::ranges::find(choices, *given);
  if (found == choices.end())
    refuse("`{}`: {} is not one of {}", which.name, quote(*given), fmt::format("{}", fmt::join(choices, ", ")));
  return found - choices.begin();
}

void Settings::forbid(Group some, std::string_view reason) const {
  for (const Setting& which : some) {
    if (has(which)) refuse("`{}` does not apply {}", which.name, reason);
  }
}

std::vector<int> Settings::get(const List& which) const {
  std::vector<std::string> parts;
  if (const auto list = text(which)) parts = split_list(*list);
  std::vector<int> counts(parts.size());
  std::ranges::transform(parts, counts.begin(), [&](const std::string& part) {
    return static_cast<int>(for_setting(which, [&] { return parse_count(part, which.least, which.most); }));
  });
  return counts;
}

ModelOptions Settings::model_options() const {
  ModelOptions options{.horizon = get(setting::horizon),
                       .discount = get(setting::discount),
                       .rescale_rewards = has(setting::rescale_rewards)};
  if (has(setting::initial))
    options.initial = text(setting::initial) == "uniform" ? Starts() : Starts(get(setting::initial));
  return options;
}

void Settings::with_jobs(const std::function<void()>& work) const {
  const auto jobs = get(setting::jobs);
  jobs ? fedq::with_jobs(*jobs, work) : work();
}

}  // namespace fedq::request
