#include "budget.hpp"
#include "fedq/claims/case.hpp"
#include "fedq/core/error.hpp"
#include "fedq/core/parallel.hpp"
#include "fedq/mdp/file.hpp"
#include "fedq/number/text.hpp"

namespace fedq::claims {
namespace {

using enum Algorithm;

class CaseList {
 public:
  explicit CaseList(Effort effort) : effort_(effort) {}

  /// Adds the case with each bonus.
  void both(const std::string& name, Settings settings, Method method, Count paths) {
    one(name, settings, method, paths);
    settings.algorithm = fedq_bernstein;
    one(name, settings, method, paths);
  }

  void one(const std::string& name, const Settings& settings, Method method, Count paths) {
    cases.emplace_back(Case{name, episodic(built_in_mdp(name)), settings, method, scaled(paths)});
  }

  void robust(const std::string& name, robust::Settings settings, std::string_view attack, Method method, Count paths) {
    settings.attack = robust::make_attack(attack);
    const Rational discount = name == "coin" || name == "swap" ? fraction(1, 2) : fraction(3, 4);
    cases.emplace_back(RobustCase{.name = name,
                                  .mdp = discounted(built_in_mdp(name, {.discount = discount})),
                                  .settings = std::move(settings),
                                  .method = method,
                                  .paths = scaled(paths)});
  }

  std::vector<AnyCase> cases;  // named by their models

 private:
  [[nodiscard]] Count scaled(Count paths) const { return effort_ == Effort::full ? 8 * paths : paths; }

  Effort effort_;
};

// At delta = 1/10, 100 paths settle a claim even if one of them fails.
constexpr Count enough = 100;
constexpr Count longest = limits::episodes;

void add_sampled(CaseList& list) {
  const Rational tenth = fraction(1, 10);
  list.both("random:H=2,S=2,A=2,seed=1", {.agents = 10, .episodes = 10'000'000, .delta = tenth}, Method::sampled,
            enough);
  list.both("random:H=3,S=3,A=2,seed=2", {.agents = 3, .episodes = 100'000, .delta = tenth}, Method::sampled, enough);
  list.both("lottery", {.agents = 2, .episodes = 2000}, Method::sampled, 700);
  list.both("riverswim:H=4,S=3", {.agents = 2, .episodes = 20'000, .delta = tenth}, Method::sampled, enough);
  list.both("four-types", {.agents = 8, .episodes = longest, .delta = tenth}, Method::sampled, 320);
  list.both("off-support", {.agents = 4, .episodes = longest, .delta = tenth}, Method::sampled, enough);
  list.both("gap:H=2,S=2,A=2,gap=1/2,seed=1", {.agents = 1, .episodes = longest, .delta = tenth}, Method::sampled,
            enough);
  list.both("wide-bandit", {.agents = 1, .episodes = longest, .delta = tenth}, Method::sampled, 12);
  list.one("tied-arms", {.episodes = 10'000'000, .c = 2}, Method::sampled, 8);
  list.one("tied-roads", {.episodes = 10'000'000'000, .c = 2}, Method::sampled, 8);

  // Theorem 3.1 takes delta = 1 / T_1.
  Settings known_horizon{.agents = 2, .episodes = 1'000'000'000'000};
  known_horizon.delta = 1 / resolve({2, 2, 2}, known_horizon).t1();
  list.both("gap:H=2,S=2,A=2,gap=1/10,seed=2", known_horizon, Method::sampled, 10);
}

void add_exact(CaseList& list) {
  list.one("one-state", {.episodes = 30, .c = 2, .iota = 1}, Method::exact, 1);
  list.both("lottery", {.agents = 3, .episodes = 150}, Method::exact, 3);
  list.both("random:H=1,S=2,A=3,seed=3", {.agents = 2, .episodes = 60}, Method::exact, 3);
  list.both("random:H=3,S=2,A=2,seed=4", {.agents = 2, .episodes = 250, .c = fraction(1, 20), .iota = 1}, Method::exact,
            2);
  list.both("grid:H=3,N=2", {.agents = 1, .episodes = 120}, Method::exact, 2);
  // A small iota brings the variance branch of (17) within reach of rationals.
  list.both("random:H=2,S=2,A=2,seed=5", {.episodes = 1500, .c = 1, .iota = fraction(1, 4)}, Method::exact, 2);
  list.both("lottery", {.episodes = 7}, Method::exhaustive, 0);
  list.both("random:H=2,S=2,A=2,seed=6", {.agents = 2, .episodes = 2}, Method::exhaustive, 0);
  list.one("random:H=1,S=2,A=2,seed=7", {.episodes = 8, .c = fraction(1, 10), .iota = 1}, Method::exhaustive, 0);
}

void add_robust(CaseList& list) {
  const Rational tenth = fraction(1, 10);
  for (const std::string_view attack : {"huge", "flip", "nan", "edge", "worst"}) {
    list.robust("coin", {.agents = 40, .samples = 1'000'000, .byzantine = 4, .buckets = 16, .delta = tenth}, attack,
                Method::sampled, enough);
    list.robust("random:S=3,A=2,seed=1", {.agents = 7, .samples = 1000, .byzantine = 2}, attack, Method::exact, 2);
  }
  list.robust("coin", {.agents = 10, .samples = 1'000'000'000, .buckets = 1}, "none", Method::sampled, 700);
  list.robust("forest", {.agents = 21, .samples = 100'000'000, .byzantine = 10, .c1 = 2, .delta = tenth}, "worst",
              Method::sampled, enough);
  list.robust("coin", {.agents = 6, .samples = 40, .byzantine = 1, .buckets = 4, .q0 = {2, -2, 1, 0}}, "worst",
              Method::exact, 4);
  list.robust("coin", {.agents = 5, .samples = 100, .byzantine = 1, .aggregator = robust::Aggregator::mean}, "steer",
              Method::exact, 1);
  // The examples of docs/errata.md.
  list.robust("coin", {.agents = 3, .samples = 10, .byzantine = 1, .buckets = 2, .allowed = {.too_few_buckets = true}},
              "huge", Method::exact, 1);
  list.robust("swap", {.samples = 100, .c1 = fraction(1, 2), .q0 = {1, -1}, .allowed = {.alpha_above_one = true}},
              "none", Method::exact, 1);
}

bool is_valid(const RobustCase& on) {
  try {
    resolve(on.mdp, on.settings);
  } catch (const InputError&) {
    return false;
  }
  return true;
}

/// More shapes, for the full effort.
void add_variety(CaseList& list) {
  for (int seed = 0; seed < 12; ++seed) {
    const std::string name =
        fmt::format("random:H={},S={},A={},seed={}", 1 + seed % 4, 2 + seed % 3, 2 + seed % 2, 10 + seed);
    list.both(name, {.agents = 1 + seed % 5, .episodes = 1'000'000'000'000, .delta = fraction(1, 10)}, Method::sampled,
              12);
    list.both(name, {.agents = 1 + seed % 3, .episodes = 200}, Method::exact, 1);
  }
}

std::vector<AnyCase> listed_cases(Effort effort) {
  CaseList list(effort);
  add_sampled(list);
  add_exact(list);
  add_robust(list);
  if (effort == Effort::full) add_variety(list);
  return std::move(list.cases);
}

std::string full_name(const Case& of) {
  std::string_view learner = name_of(of.settings.algorithm);
  if (learner.starts_with("fedq-")) learner.remove_prefix(5);
  return fmt::format("{}/{}/M={}/N={:g}", of.name, learner, of.settings.agents,
                     static_cast<double>(of.settings.episodes));
}

std::string full_name(const RobustCase& of) {
  return fmt::format("{}/{}/M={}/B={}/T={:g}", of.name, of.settings.attack.name(), of.settings.agents,
                     of.settings.byzantine, static_cast<double>(of.settings.samples));
}

/// Each case with the overrides, under a name that is true of it and that no other has.
std::vector<AnyCase> adapted(std::vector<AnyCase> cases, const Overrides& overrides) {
  in_parallel(std::ssize(cases), [&](Count i) {
    std::visit(
        [&](auto& on) {
          if constexpr (requires { on.settings; }) {
            adapt(overrides, on);
            on.name = full_name(on);
          }
        },
        cases[i]);
  });
  std::map<std::string, int> uses;
  for (AnyCase& any : cases) {
    if (const int use = ++uses[name_of(any)]; use > 1)
      std::visit([&](auto& on) { on.name += fmt::format("/{}", use); }, any);
  }
  return cases;
}

}  // namespace

std::vector<AnyCase> standard_cases(Effort effort, const Overrides& overrides) {
  const std::vector<AnyCase> cases = adapted(listed_cases(effort), overrides);
  // A user's choice may not fit every case of Robust Fed-Q. If it fits none, they stay, and the check says why.
  const auto is_robust = [](const AnyCase& any) { return std::holds_alternative<RobustCase>(any); };
  std::vector<AnyCase> fitting = cases;
  std::erase_if(fitting, [&](const AnyCase& any) { return is_robust(any) && !is_valid(std::get<RobustCase>(any)); });
  return std::ranges::any_of(fitting, is_robust) ? fitting : cases;
}

AnyCase standard_case(std::string_view name, Effort effort, const Overrides& overrides) {
  const std::vector<AnyCase> cases = adapted(listed_cases(effort), overrides);
  const std::vector<AnyCase> plain = adapted(listed_cases(effort), {});
  std::vector<std::string_view> names;
  for (const auto* list : {&cases, &plain}) {
    for (const AnyCase& any : *list) names.emplace_back(name_of(any));
  }
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) refuse("no case is called {}{}", quote(name), did_you_mean(name, names));
  return cases[(found - names.begin()) % cases.size()];
}

}  // namespace fedq::claims
