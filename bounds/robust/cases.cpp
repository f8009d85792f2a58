#include "fedq/claims/case.hpp"
#include "fedq/mdp/file.hpp"

namespace fedq::claims {

std::vector<RobustCase> robust_fed_q_cases() {
  std::vector<RobustCase> cases;
  const auto add = [&](const std::string& name, robust::Settings settings, std::string_view attack, Method method,
                       Count paths) {
    settings.attack = robust::make_attack(attack);
    const Rational discount = name == "coin" || name == "swap"
                                  ? fraction(1, 2)
                                  : (name.starts_with("river") ? fraction(9, 10) : fraction(3, 4));
    cases.push_back({name, discounted(built_in_mdp(name, {.discount = discount})), std::move(settings), method, paths});
  };
  constexpr Count enough = 100;  // at delta = 1/10, to settle a claim even if one path fails
  const Rational tenth = fraction(1, 10);
  for (const std::string_view attack : {"huge", "flip", "nan", "edge", "worst"}) {
    add("coin", {.agents = 40, .samples = 1'000'000, .byzantine = 4, .buckets = 16, .delta = tenth}, attack,
        Method::sampled, enough);
    add("random:S=3,A=2,seed=1", {.agents = 7, .samples = 1000, .byzantine = 2}, attack, Method::exact, 2);
  }
  add("coin", {.agents = 10, .samples = 1'000'000'000, .buckets = 1}, "none", Method::sampled, 700);
  add("random:S=3,A=2,seed=2", {.agents = 60, .samples = 1'000'000'000, .buckets = 7, .delta = tenth}, "none",
      Method::sampled, enough);
  add("riverswim:S=3", {.agents = 15, .samples = 1'000'000'000, .byzantine = 7, .delta = tenth}, "worst",
      Method::sampled, enough);
  add("forest", {.agents = 21, .samples = 100'000'000, .byzantine = 10, .c1 = 2, .delta = tenth}, "worst",
      Method::sampled, enough);
  add("coin", {.agents = 6, .samples = 40, .byzantine = 1, .buckets = 4, .q0 = {2, -2, 1, 0}}, "worst", Method::exact,
      4);
  add("coin", {.agents = 5, .samples = 100, .byzantine = 1, .aggregator = robust::Aggregator::mean}, "steer",
      Method::exact, 1);
  // The examples of docs/errata.md.
  add("coin", {.agents = 3, .samples = 10, .byzantine = 1, .buckets = 2, .allowed = {.too_few_buckets = true}}, "huge",
      Method::exact, 1);
  add("swap", {.samples = 100, .c1 = fraction(1, 2), .q0 = {1, -1}, .allowed = {.alpha_above_one = true}}, "none",
      Method::exact, 1);
  return cases;
}

}  // namespace fedq::claims
