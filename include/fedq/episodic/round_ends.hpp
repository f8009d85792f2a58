#pragma once

#include <functional>

#include "fedq/episodic/learner.hpp"

namespace fedq {

/// The type of a trigger at a triple with N^k visits, from 1, or 0 if it has none.
using TriggerType = std::function<int(int triple, Count visits)>;

/// Watches the rounds of one run, and finds what ended each: of several triggers, one of the least type.
class RoundEnds {
 public:
  RoundEnds(const Shape& shape, TriggerType type_of)
      : shape_(shape), type_of_(std::move(type_of)), visits_(shape.triples()) {}

  void operator()(const Broadcast& broadcast, const Counts& counts);

  // Of the last round.
  Place place;
  Count visits = 0;  // N^k
  int type = 0;

 private:
  Shape shape_;
  TriggerType type_of_;
  std::vector<Count> visits_;  // by triple
};

}  // namespace fedq
