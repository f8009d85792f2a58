#include "schedule.hpp"

#include <fmt/ranges.h>

namespace fedq::claims {

std::vector<int> speeds_of(const Case& of) {
  std::vector<int> speeds(of.speeds.empty() ? 0 : checked_agents(of.settings.agents, 1));
  for (std::size_t agent = 0; agent < speeds.size(); ++agent) speeds[agent] = of.speeds[agent % of.speeds.size()];
  return speeds;
}

Schedule schedule_of(const Case& of) {
  Schedule schedule = of.starts == StartRule::adversarial ? worst_starts(of.mdp) : Schedule();
  schedule.speeds = speeds_of(of);
  return schedule;
}

std::string schedule_words(const Case& of, std::string_view separator) {
  std::string words;
  if (of.starts == StartRule::adversarial) words += fmt::format("{}starts=adversarial", separator);
  if (!of.speeds.empty()) words += fmt::format("{}speeds={}", separator, fmt::join(speeds_of(of), ","));
  return words;
}

}  // namespace fedq::claims
