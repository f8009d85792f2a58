#pragma once

#include "fedq/catalogue.hpp"
#include "support/common.hpp"

namespace fedq::test::judging {

using namespace claims;
using enum Verdict;

inline Case on_lottery(Count paths, Method method = Method::sampled, Count episodes = 5) {
  return {"lottery", model(lottery), {.episodes = episodes, .delta = q("1/10")}, method, paths};
}

inline Result judged(OnPaths body, std::vector<AnyCase> cases) {
  return check({.claims = {{.id = "mine", .body = std::move(body)}}, .cases = std::move(cases)}).results.at(0);
}
inline Result judged(const std::string& id, std::vector<AnyCase> cases) {
  return check({.claims = select(catalogue(), {id}), .cases = std::move(cases)}).results.at(0);
}

/// Whether the first `rounds` coins all came up 1.
inline bool wins(const Path& path, Count rounds) {
  return path.length() >= rounds && std::ranges::all_of(path.blocks, [&](const Block& b) {
           return b.step == 0 || b.round > rounds || b.state == 1;
         });
}

inline OnPaths fails_after_wins(Count rounds) {
  return {.deltas = 1,
          .check = [rounds](const Path& path, Judge& judge) { judge.at_most(wins(path, rounds) ? 3 : 1, 2); }};
}

inline Case case_of(const Witness& witness) { return *witness.on.value().get<Case>(); }

}  // namespace fedq::test::judging
