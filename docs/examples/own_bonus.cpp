#include <fedq/catalogue.hpp>
#include <fedq/mdp/file.hpp>
#include <iostream>

int main() {
  using namespace fedq;

  const Variant mine{
      .cumulative_bonus =
          [](const BonusInput& in) {
            return sqrt(in.variance * in.iota / in.visits) + in.shape.horizon * in.iota / in.visits;
          },
      .trigger = [](const Situation& at) { return std::max<Count>(1, at.visits / (4 * Count{at.agents})); }};
  const claims::Report report =
      claims::check({.claims = select(catalogue(), {"lemma-f.1-lower", "eq-4"}),
                     .cases = claims::cases_on(load_mdp("riverswim:S=3,H=3").mdp,
                                               {.episodes = 2000, .delta = fraction(1, 10), .variant = mine})});
  std::cout << to_table(report, claims::Standard::unbroken);

  const bool as_described =
      report.results[0].verdict == claims::Verdict::vacuous && report.results[1].verdict == claims::Verdict::holds;
  return as_described ? 0 : 1;
}
