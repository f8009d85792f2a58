#include <algorithm>

#include "fedq/core/error.hpp"
#include "fedq/mdp/model.hpp"

namespace fedq {

int Shape::available_triples() const {
  int count = 0;
  for (int triple = 0; triple < triples(); ++triple) count += has(triple) ? 1 : 0;
  return count;
}

bool Shape::operator==(const Shape& other) const {
  return horizon == other.horizon && states == other.states && actions == other.actions &&
         (stand_ins == other.stand_ins || (stand_ins && other.stand_ins && *stand_ins == *other.stand_ins));
}

void restrict_actions(Tables<Rational>& mdp, const std::vector<bool>& available) {
  validate_sizes(mdp, StartLaw::optional);
  Shape& shape = mdp.shape;
  auto size = static_cast<int>(available.size());
  if (size != shape.pairs() && size != shape.triples()) refuse("availability needs an entry for each pair or triple");
  shape.stand_ins.reset();
  if (std::find(available.begin(), available.end(), false) == available.end()) return;
  if (std::equal(available.begin() + shape.pairs(), available.end(), available.begin())) size = shape.pairs();

  std::vector<int> stand_ins;
  for (int first = 0; first < size; first += shape.actions) {
    const auto row = available.begin() + first;
    const auto own = static_cast<int>(std::find(row, row + shape.actions, true) - row);
    if (own == shape.actions) {
      const Place place{.step = size > shape.pairs() ? first / shape.pairs() : -1,
                        .state = first / shape.actions % shape.states};
      refuse("{} has no action; if nothing more happens there, give it one that stays and pays 0", describe(place));
    }
    for (int action = 0; action < shape.actions; ++action) stand_ins.push_back(row[action] ? action : own);
  }
  shape.stand_ins = std::make_shared<const std::vector<int>>(std::move(stand_ins));
  const auto fill = [&](auto& table) {
    table.reserve(size);
    for (int i = 0; std::ssize(table) < size; ++i) table.push_back(table[i]);  // a step axis, if availability has one
    shape.mirror(table);
  };
  fill(mdp.rewards);
  fill(mdp.transitions);
}

void validate_stand_ins(const Tables<Rational>& mdp) {
  const Shape& shape = mdp.shape;
  if (shape.has_every_action()) return;
  const auto size = std::ssize(*shape.stand_ins);
  if (size != shape.pairs() && size != shape.triples()) refuse("the unavailable actions are those of another shape");
  for (int triple = 0; triple < std::max({size, std::ssize(mdp.rewards), std::ssize(mdp.transitions)}); ++triple) {
    const int own = shape.stand_in(triple);
    if (own != triple && (mdp.reward(triple) != mdp.reward(own) || mdp.next(triple) != mdp.next(own))) {
      refuse("the unavailable {} no longer repeats its stand-in; call restrict_actions after changing a model",
             describe(shape.place_of_pair(triple % shape.pairs())));
    }
  }
}

}  // namespace fedq
