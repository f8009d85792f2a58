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

bool is_of_a_rival(const Case& of) { return !of.settings.algorithm->properties.paper_rate; }

/// FedQ's ladders, or those of the other learners of Table 1.
std::vector<std::vector<AnyCase>> episodic_ladders(bool of_rivals) {
  std::vector<std::vector<AnyCase>> all = gap_dependent_ladders();
  std::ranges::move(worst_case_ladders(), std::back_inserter(all));
  std::erase_if(all,
                [&](const auto& ladder) { return is_of_a_rival(*ladder.front().template get<Case>()) != of_rivals; });
  return all;
}

/// The cases of the other learners of Table 1, and then their rungs.
std::vector<AnyCase> rivals_cases() {
  std::vector<AnyCase> all;
  for (const auto cases : {fedq_advantage_cases, byzan_ucbvi_cases, fed_ucbvi_cases}) {
    for (Case& of : cases()) {
      of.name = full_name(of);
      all.emplace_back(std::move(of));
    }
  }
  for (const auto& ladder : episodic_ladders(true)) all.insert(all.end(), ladder.begin(), ladder.end());
  return all;
}

/// One path stands for all where there is no noise, so it stays one.
Count paths_at(Effort effort, Count paths) { return effort == Effort::full && paths > 1 ? 8 * paths : paths; }

/// Such a case with the user's choices. It keeps its paths unless they change its size.
Case adapted_rival(Case of, Effort effort, const Overrides& overrides) {
  const Count paths = paths_at(effort, of.paths);
  apply(overrides, of);
  if (!overrides.fix_the_runs()) of.paths = paths;
  return of;
}

/// All of them, reserved, if the user chose nothing. Otherwise those of the algorithm that was named, for every claim.
void add_rivals(Effort effort, const Overrides& overrides, std::vector<AnyCase>& all) {
  for (const AnyCase& any : rivals_cases()) {
    const Case& of = *any.get<Case>();
    const bool is_named = overrides.algorithm && (*overrides.algorithm)->name == of.settings.algorithm->name;
    if (!is_named && !overrides.is_empty()) continue;
    AnyCase& added = all.emplace_back(adapted_rival(of, effort, overrides));
    added.rung = any.rung;
    added.is_reserved = !is_named;
  }
}

/// The user's learner and tuning on a rung. None if the rung is about another, or its bonus could not be summed.
template <Openable C>
std::optional<AnyCase> adapted_rung(const AnyCase& rung, Effort effort, const Overrides& overrides) {
  C own = *rung.get<C>();
  const Count paths = overrides.paths.value_or(paths_at(effort, own.paths));
  if constexpr (std::same_as<C, Case>) {
    const bool is_about_another = own.settings.algorithm->name != Algorithm()->name;
    if (is_about_another && (overrides.algorithm || overrides.c || overrides.variant)) return std::nullopt;
    if (overrides.variant && overrides.variant->bonus_per_visit) return std::nullopt;
    if (overrides.algorithm && (*overrides.algorithm)->properties.one_agent) return std::nullopt;  // a round an episode
  }
  apply(overrides, own);
  own.paths = paths;
  if constexpr (std::same_as<C, Case>) {
    if (is_slow(own.settings.algorithm) && !fit_rung(own, effort)) return std::nullopt;
  }
  AnyCase adapted = std::move(own);
  adapted.rung = rung.rung;
  return adapted;
}

template <Openable C>
void add_ladders(const std::vector<std::vector<AnyCase>>& ladders, Effort effort, const Overrides& overrides,
                 std::vector<AnyCase>& all) {
  for (const std::vector<AnyCase>& ladder : ladders) {
    std::vector<AnyCase> kept;
    for (const AnyCase& rung : ladder) {
      if (const auto adapted = adapted_rung<C>(rung, effort, overrides); adapted && is_valid(*adapted))
        kept.push_back(*adapted);
    }
    if (kept.size() >= fitted_rungs) all.insert(all.end(), kept.begin(), kept.end());
  }
}

/// Those of FedQ and of Robust Fed-Q.
std::vector<AnyCase> adapted_rungs(Effort effort, const Overrides& overrides) {
  std::vector<AnyCase> rungs;
  add_ladders<Case>(episodic_ladders(false), effort, overrides, rungs);
  add_ladders<RobustCase>(robust_fed_q_ladders(), effort, overrides, rungs);
  return rungs;
}

/// A learner that has only doubles skips the cases that are about rationals, or repeat a case for another algorithm.
std::vector<Case> suited_cases(Effort effort, const Overrides& overrides) {
  std::vector<Case> cases = gap_dependent_cases(effort);
  if (!overrides.algorithm || std::get<Factory<Rational>>((*overrides.algorithm)->factories)) return cases;
  std::erase_if(cases, [](const Case& of) {
    return of.method != Method::sampled || of.settings.algorithm->name != Algorithm()->name;
  });
  return cases;
}

/// Each case with the overrides, under a name that is true of it and that no other has.
std::vector<AnyCase> adapted_cases(std::vector<Case> episodic, Effort effort, const Overrides& overrides) {
  std::vector<AnyCase> all;
  std::map<std::string, int> uses;
  const auto add = [&]<Openable C>(std::vector<C> cases) {
    in_parallel(std::ssize(cases), [&](Count i) {
      if (effort == Effort::full) cases[i].paths *= 8;
      adapt(overrides, cases[i], effort);
    });
    for (C& on : cases) {
      on.name = full_name(on);
      if (const int use = ++uses[on.name]; use > 1) on.name += fmt::format("/{}", use);
      all.emplace_back(std::move(on));
    }
  };
  add(std::move(episodic));
  add(robust_fed_q_cases());
  return all;
}

}  // namespace

std::vector<AnyCase> standard_cases(Effort effort, const Overrides& overrides) {
  const std::vector<AnyCase> cases = adapted_cases(suited_cases(effort, overrides), effort, overrides);
  // A user's choice may not fit every case of Robust Fed-Q. If it fits none, they stay, and the check says why.
  std::vector<AnyCase> fitting;
  std::copy_if(cases.begin(), cases.end(), std::back_inserter(fitting), is_valid);
  if (fitting.back().kind() != RobustPath::kind) fitting = cases;
  if (overrides.fix_the_runs()) return fitting;
  const std::vector<AnyCase> rungs = adapted_rungs(effort, overrides);
  fitting.insert(fitting.end(), rungs.begin(), rungs.end());
  add_rivals(effort, overrides, fitting);
  return fitting;
}

AnyCase standard_case(std::string_view name, Effort effort, const Overrides& overrides) {
  for (const AnyCase& any : rivals_cases()) {
    if (any.name() == name) return adapted_rival(*any.get<Case>(), effort, overrides);
  }
  std::vector<AnyCase> rungs = adapted_rungs(effort, overrides);
  if (const auto rung = std::ranges::find(rungs, name, &AnyCase::name); rung != rungs.end()) {
    rung->rung.reset();  // alone, it is a case like any other
    return *rung;
  }
  const std::vector<AnyCase> cases = adapted_cases(suited_cases(effort, overrides), effort, overrides);
  const std::vector<AnyCase> plain = adapted_cases(suited_cases(effort, overrides), effort, {});
  std::vector<std::string_view> names;
  for (const auto* list : {&cases, &plain}) std::ranges::transform(*list, std::back_inserter(names), &AnyCase::name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) refuse("no case is called {}{}", quote(name), did_you_mean(name, names));
  return cases[(found - names.begin()) % cases.size()];
}

}  // namespace fedq::claims
