#include <ranges>

#include "budget.hpp"
#include "fedq/claims/ladder.hpp"
#include "fedq/core/parallel.hpp"
#include "fedq/number/text.hpp"

namespace fedq::claims {
namespace {

bool is_valid(const AnyCase& any) {
  try {
    if (const auto* on = any.get<RobustCase>()) resolve(on->mdp, on->settings);
  } catch (const InputError&) {
    return false;
  }
  return true;
}

std::string full_name(const Case& of) {
  std::string_view learner = of.settings.algorithm->name;
  if (learner.starts_with("fedq-")) learner.remove_prefix(5);
  return fmt::format("{}/{}/M={}/N={:g}{}", of.name, learner, of.settings.agents,
                     static_cast<double>(of.settings.episodes), schedule_words(of, "/"));
}

std::string full_name(const RobustCase& of) {
  return fmt::format("{}/{}/M={}/B={}/T={:g}", of.name, of.settings.attack.name(), of.settings.agents,
                     of.settings.byzantine, static_cast<double>(of.settings.samples));
}

/// A case alone, or the rungs of a ladder.
using Group = std::vector<AnyCase>;

const Case* of_a_rival(const AnyCase& any) {
  const Case* of = any.get<Case>();
  return of != nullptr && !of->settings.algorithm->properties.paper_rate ? of : nullptr;
}

/// All that is built in, as it was made: the cases of FedQ and Robust Fed-Q, their ladders, and then the rivals'.
std::vector<Group> built_in_groups(Effort effort) {
  std::vector<Group> groups;
  const auto add = [&](const auto& cases) {
    for (const auto& of : cases) groups.push_back({of});
  };
  add(gap_dependent_cases(effort));
  add(robust_fed_q_cases());
  for (const auto cases : {fedq_advantage_cases, byzan_ucbvi_cases, fed_ucbvi_cases}) add(cases());
  for (const auto ladders : {gap_dependent_ladders, worst_case_ladders, robust_fed_q_ladders})
    std::ranges::move(ladders(), std::back_inserter(groups));
  const auto is_a_rivals = [](const Group& group) { return of_a_rival(group.front()) != nullptr; };
  std::vector<Group> ordered;
  std::ranges::remove_copy_if(groups, std::back_inserter(ordered), is_a_rivals);
  std::ranges::copy_if(groups, std::back_inserter(ordered), is_a_rivals);
  return ordered;
}

/// Whether one of FedQ's cases or rungs says anything of the user's learner.
bool suits(const Case& of, bool is_rung, const Overrides& overrides) {
  const bool is_about_another = of.settings.algorithm->name != Algorithm()->name;
  if (!is_rung) {  // a learner that has only doubles skips what is about rationals, or repeats a case
    return !overrides.algorithm || std::get<Factory<Rational>>((*overrides.algorithm)->factories) ||
           (of.method == Method::sampled && !is_about_another);
  }
  if (is_about_another && (overrides.algorithm || overrides.c || overrides.variant)) return false;
  if (overrides.variant && overrides.variant->bonus_per_visit) return false;     // it could not be summed
  return !overrides.algorithm || !(*overrides.algorithm)->properties.one_agent;  // a round an episode
}

/// A built-in case with the user's choices, or none if it does not suit them. The size of a rung or of a rival's case
/// is its point, so it stays; any other is fitted to the budget.
template <Openable C>
std::optional<AnyCase> adapted_as(const AnyCase& made, Effort effort, const Overrides& overrides) {
  C of = *made.get<C>();
  const bool is_rival = of_a_rival(made) != nullptr;
  const bool keeps_size = made.rung || is_rival;
  if constexpr (std::same_as<C, Case>) {
    if (!is_rival && !suits(of, made.rung.has_value(), overrides)) return std::nullopt;
  }
  if (effort == Effort::full && (of.paths > 1 || !keeps_size)) of.paths *= 8;  // without noise, one stands for all
  const Count paths = of.paths;
  keeps_size ? apply(overrides, of) : adapt(overrides, of, effort);
  if (keeps_size && !(is_rival && overrides.fix_the_runs())) of.paths = overrides.paths.value_or(paths);
  if constexpr (std::same_as<C, Case>) {
    if (keeps_size && is_slow(of.settings.algorithm) && !is_rival && !fit_rung(of, effort)) return std::nullopt;
  }
  if (!made.rung) of.name = full_name(is_rival ? *made.get<C>() : of);
  AnyCase any = std::move(of);
  any.rung = made.rung;
  any.is_reserved = is_rival;
  return any;
}

template <Openable C>
AnyCase numbered(const AnyCase& any, int number) {
  C of = *any.get<C>();
  of.name += fmt::format("/{}", number);
  AnyCase renamed = std::move(of);
  renamed.is_reserved = any.is_reserved;
  return renamed;
}

/// The one route from what is built in to what is judged. Each case gets a name that no other has.
std::vector<AnyCase> adapted(const std::vector<Group>& groups, Effort effort, const Overrides& overrides) {
  std::vector<Group> kept(groups.size());
  in_parallel(std::ssize(groups), [&](Count i) {
    for (const AnyCase& made : groups[i]) {
      const auto one = (made.kind() == Path::kind ? adapted_as<Case> : adapted_as<RobustCase>)(made, effort, overrides);
      if (one && (!one->rung || is_valid(*one))) kept[i].push_back(*one);
    }
    if (groups[i].front().rung && kept[i].size() < fitted_rungs) kept[i].clear();
  });
  std::vector<AnyCase> all;
  std::map<std::string, int> uses;
  for (const AnyCase& any : kept | std::views::join) {
    const int use = any.rung ? 1 : ++uses[any.name()];
    all.push_back(use == 1 ? any : (any.kind() == Path::kind ? numbered<Case> : numbered<RobustCase>)(any, use));
  }
  return all;
}

bool is_plain(const Group& group) { return !group.front().rung && of_a_rival(group.front()) == nullptr; }

}  // namespace

std::vector<AnyCase> standard_cases(Effort effort, const Overrides& overrides) {
  // The rivals' are all there, reserved, if the user chose nothing. Otherwise those of the algorithm that was named
  // are.
  std::vector<Group> groups = built_in_groups(effort);
  std::erase_if(groups, [&](const Group& group) {
    if (overrides.fix_the_runs()) return !is_plain(group);
    const Case* rival = of_a_rival(group.front());
    return rival != nullptr && !overrides.is_empty() &&
           overrides.algorithm.value_or(Algorithm())->name != rival->settings.algorithm->name;
  });
  std::vector<AnyCase> cases = adapted(groups, effort, overrides);
  for (AnyCase& any : cases) any.is_reserved &= overrides.is_empty();
  drop_hopeless_rungs(cases);
  // A user's choice may not fit every case of Robust Fed-Q. If it fits none, they stay, and the check says why.
  const auto fits = [](const AnyCase& any) { return any.kind() == RobustPath::kind && !any.rung && is_valid(any); };
  if (std::ranges::any_of(cases, fits)) std::erase_if(cases, std::not_fn(is_valid));
  return cases;
}

AnyCase standard_case(std::string_view name, Effort effort, const Overrides& overrides) {
  std::vector<Group> plain;
  std::vector<Group> named;  // by what no choice changes
  for (Group& group : built_in_groups(effort)) {
    const Case* rival = group.front().rung ? nullptr : of_a_rival(group.front());
    const Case* of = group.front().get<Case>();
    if (rival != nullptr ? full_name(*rival) == name
                         : std::ranges::count(group, name, &AnyCase::name) > 0 && group.front().rung)
      named.push_back(group);
    if (is_plain(group) && (of == nullptr || suits(*of, false, overrides))) plain.push_back(std::move(group));
  }
  for (AnyCase& any : adapted(named, effort, overrides)) {
    any.rung.reset();  // alone, it is a case like any other
    any.is_reserved = false;
    if (any.name() == name) return any;
  }
  const std::vector<AnyCase> cases = adapted(plain, effort, overrides);
  const std::vector<AnyCase> unchanged = adapted(plain, effort, {});
  std::vector<std::string_view> names;
  for (const auto* list : {&cases, &unchanged})
    std::ranges::transform(*list, std::back_inserter(names), &AnyCase::name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) refuse("no case is called {}{}", quote(name), did_you_mean(name, names));
  return cases[(found - names.begin()) % cases.size()];
}

}  // namespace fedq::claims
