#include "fedq/episodic/algorithm.hpp"

#include <mutex>

#include "fedq/episodic/fedq.hpp"
#include "fedq/episodic/rivals.hpp"
#include "fedq/number/text.hpp"

namespace fedq {
namespace {

struct Table {
  std::mutex mutex;
  std::vector<Algorithm> rows{
      fedq_entry(Algorithm::fedq_hoeffding, {.bonus = Properties::Bonus::hoeffding, .paper_trigger = true}),
      fedq_entry(Algorithm::fedq_bernstein, {.bonus = Properties::Bonus::bernstein, .paper_trigger = true}),
      fedq_entry(Algorithm::ucb_hoeffding, {.bonus = Properties::Bonus::hoeffding, .one_agent = true}),
      fedq_entry(Algorithm::ucb_bernstein, {.bonus = Properties::Bonus::bernstein, .one_agent = true}),
      fedq_advantage_entry(),
      byzan_ucbvi_entry(),
      fed_ucbvi_entry(),
  };
};

Table& table() {
  static Table all;
  return all;
}

}  // namespace

std::vector<std::string_view> AlgorithmEntry::parameter_names() const {
  std::vector<std::string_view> names;
  if (default_c) names.emplace_back("c");
  if (default_iota) names.emplace_back("iota");
  for (const OwnParameter& parameter : own) names.emplace_back(parameter.name);
  return names;
}

bool AlgorithmEntry::has(std::string_view parameter) const {
  return std::ranges::count(parameter_names(), parameter) > 0;
}

Algorithm::Algorithm(std::string_view name) {
  const auto found = find_algorithm(name);
  if (!found) refuse("no algorithm is called {}{}", quote(name), did_you_mean(name, algorithm_names()));
  entry_ = found->entry_;
}

void add_algorithm(AlgorithmEntry entry) {
  if (find_algorithm(entry.name)) refuse("an algorithm is already called {}", quote(entry.name));
  const std::scoped_lock lock(table().mutex);
  table().rows.emplace_back(std::move(entry));
}

std::vector<std::string_view> algorithm_names() {
  const std::scoped_lock lock(table().mutex);
  std::vector<std::string_view> names;
  for (const Algorithm& row : table().rows) names.emplace_back(row->name);
  return names;
}

std::optional<Algorithm> find_algorithm(std::string_view name) {
  const std::scoped_lock lock(table().mutex);
  const auto found = std::ranges::find_if(table().rows, [&](const Algorithm& row) { return row->name == name; });
  return found == table().rows.end() ? std::nullopt : std::optional(*found);
}

}  // namespace fedq
