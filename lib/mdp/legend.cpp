#include <algorithm>

#include "fedq/core/error.hpp"
#include "fedq/mdp/model.hpp"
#include "fedq/number/text.hpp"

namespace fedq {
namespace {

void validate_names(std::vector<std::string> names, int size, std::string_view things) {
  if (!names.empty() && std::ssize(names) != size) refuse("there are {} names for {} {}", names.size(), size, things);
  std::ranges::sort(names);
  if (const auto twice = std::ranges::adjacent_find(names); twice != names.end())
    refuse("two {} are called {}", things, quote(*twice));
}

void validate_endings(const Tables<Rational>& mdp) {
  const Shape& shape = mdp.shape;
  const int end = shape.states - 1;
  const int own_pairs = end * shape.actions;
  if (std::ssize(mdp.legend.endings) != own_pairs || std::ssize(mdp.transitions) != shape.pairs())
    refuse("terminated moves need a row for each pair before the last state, and transitions with no step axis");
  for (int pair = 0; pair < shape.pairs(); ++pair) {
    if (!shape.has(pair)) continue;
    const auto& [last, probability] = mdp.next(pair).back();
    const Rational listed = pair < own_pairs ? total_probability(mdp.legend.endings[pair]) : 1;
    if (listed != (last == end ? probability : 0)) {
      refuse("the terminated moves of {} are not its moves to the last state, which must absorb",
             describe(shape.place_of_pair(pair)));
    }
  }
}

}  // namespace

void validate_legend(const Tables<Rational>& mdp) {
  validate_names(mdp.legend.states, mdp.shape.states, "states");
  validate_names(mdp.legend.actions, mdp.shape.actions, "actions");
  if (mdp.legend.has_end_state()) validate_endings(mdp);
}

}  // namespace fedq
