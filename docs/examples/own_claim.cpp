#include <fedq/claims/check.hpp>
#include <iostream>

int main() {
  using namespace fedq::claims;

  const auto q_never_rises = [](const Path& path, Judge& judge) {
    for (const Block& block : path.blocks) {
      if (block.before > 0) judge.at(block).at_most(block.q_after, block.q_before);
    }
  };
  const Claim mine{.id = "q-falls",
                   .source = "my notes",
                   .statement = "After its first visit, a triple's Q never rises.",
                   .body = OnPaths{.check = q_never_rises}};
  const Report report =
      check({.claims = {mine}, .cases = standard_cases(Effort::quick, {.episodes = 200, .paths = 5})});
  std::cout << to_table(report);

  return report.results.front().verdict == Verdict::refuted ? 0 : 1;  // a lucky move can raise it
}
