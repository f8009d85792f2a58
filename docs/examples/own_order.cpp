// States a big-O conjecture, and judges it on a ladder. It is false by half a power of A.
#include <iostream>

#include "fedq/claims/check.hpp"
#include "fedq/mdp/families.hpp"

using namespace fedq;
using namespace fedq::claims;

int main() {
  const auto root_of_actions = [](const Path& path, Judge& judge) {
    judge.constant(path.regret.value(), sqrt(path.facts->A) * path.facts->iota);
  };
  const Claim mine{.id = "root-a", .kind = Kind::big_o, .body = OnPaths{.check = root_of_actions}};
  const std::vector<AnyCase> arms = ladder({"arms", "A"}, {4, 16, 64}, [](Count actions) {
    return Case{.mdp = flat_mdp({2, 2, static_cast<int>(actions)}, fraction(1, 2)),
                .settings = {.episodes = 10'000'000},
                .paths = 4};
  });
  const Report report = check({.claims = {mine}, .cases = arms});
  std::cout << to_table(report);
  return report.results.front().verdict == Verdict::outgrown ? 0 : 1;
}
