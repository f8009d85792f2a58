#include "fedq/episodic/round_ends.hpp"

#include <map>

namespace fedq {

void RoundEnds::operator()(const Broadcast& broadcast, const Counts& counts) {
  const auto triple_of = [&](int cell) { return shape_.triple(cell, broadcast.policy[cell]); };
  place = {};
  for (int agent = 0; agent < std::ssize(counts); ++agent) {
    std::map<int, Count> own;
    for (const Move& move : counts[agent]) own[move.from] += move.count;
    for (const auto& [cell, count] : own) {
      if (count < VisitLimits{broadcast.limits, shape_.cells()}.of(agent)[cell]) continue;
      const int triple = triple_of(cell);
      const int its_type = type_of_ ? type_of_(triple, visits_[triple]) : 0;
      if (place.agent >= 0 && (its_type == 0 || (type > 0 && type <= its_type))) continue;
      place = shape_.place_of_triple(triple);
      place.agent = agent;
      visits = visits_[triple];
      type = its_type;
    }
  }
  for (const Moves& moves : counts) {
    for (const Move& move : moves) visits_[triple_of(move.from)] += move.count;
  }
}

}  // namespace fedq
