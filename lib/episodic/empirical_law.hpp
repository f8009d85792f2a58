#pragma once

#include "fedq/episodic/parameters.hpp"

namespace fedq {

/// Where the visits to one triple have led.
class EmpiricalLaw {
 public:
  void add(const Move& move) {
    auto found = place_of(move.to);
    if (found == next_.end() || found->first != move.to) found = next_.insert(found, {move.to, 0});
    found->second += move.count;
    visits_ += move.count;
  }

  [[nodiscard]] Count visits() const { return visits_; }

  /// Of a function of the next cell. It needs a visit.
  template <Scalar Number>
  [[nodiscard]] Number mean(std::invocable<int> auto of) const {
    Number sum{};
    for (const auto& [cell, count] : next_) sum += Number(count) * of(cell);
    return sum / Number(visits_);
  }

  bool operator==(const EmpiricalLaw&) const = default;

 private:
  using Next = std::pair<int, Count>;

  /// In a row without holes it needs no search.
  std::vector<Next>::iterator place_of(int cell) {
    const int guess = next_.empty() ? -1 : cell - next_.front().first;
    if (guess >= 0 && guess < std::ssize(next_) && next_[guess].first == cell) return next_.begin() + guess;
    return std::ranges::lower_bound(next_, cell, {}, &Next::first);
  }

  Count visits_ = 0;
  std::vector<Next> next_;
};

/// For a learner in which each agent keeps something for each triple.
inline void require_room_for_models(const Parameters& p) {
  if (Count{p.agents} * p.shape.triples() > limits::triples) {
    refuse(
        "{} keeps a table for each agent, and agents times triples is past the limit of {}; give at most {} `agents`",
        p.algorithm->name, limits::triples, limits::triples / p.shape.triples());
  }
}

}  // namespace fedq
