#include "regret_sums.hpp"

#include "fedq/mdp/evaluate.hpp"

namespace fedq::claims {
namespace {

Count good_visits(const Path& path, const Block& block) {
  const int byzantine = path.facts->parameters.byzantine();
  Count count = block.visits;
  for (const Visits& visits : path.visits_of(block)) {
    if (visits.agent >= byzantine) break;
    count -= visits.count;
  }
  return count;
}

}  // namespace

void GoodVisits::add(const Path& path) {
  for (const Block& block : path.blocks) at(block.triple) += good_visits(path, block);
}

GapSum::GapSum(const Path& path) {
  const auto& visits = path.shared<GoodVisits>();
  for (int triple = 0; triple < std::ssize(visits); ++triple) value += path.facts->gap[triple] * visits[triple];
}

Regret::Regret(const Path& path) : loss_(path.facts->model) {
  loss_.rewards.clear();
  for (const Real& gap : path.facts->gap) loss_.rewards.push_back(path.facts->lift(gap));
  add(path);
}

void Regret::add(const Path& path) {
  const Shape& shape = path.facts->shape;
  std::vector<Count> starts(path.policies.size() * shape.states);
  for (const Block& block : path.blocks) {
    if (block.step == 0) starts[shape.cell(path.round_of(block).policy, block.state)] += good_visits(path, block);
  }
  for (int policy = 0; policy < std::ssize(path.policies); ++policy) {
    const std::vector<Real> losses = policy_values(loss_, path.policies[policy]);
    for (int state = 0; state < shape.states; ++state) value += starts[shape.cell(policy, state)] * losses[state];
  }
}

Real regret_of(const Path& path) { return path.regret ? *path.regret : path.shared<Regret>().value; }

void Clipped::add(const Path& path) {
  for (const Block& block : path.blocks) {
    const Real error = path.error(block);
    const Truth counts = error >= path.facts->min_gap.value();
    if (counts == Truth::unknown) is_resolved = counts;
    if (!certainly(counts)) continue;
    visits += block.visits;
    sum += block.visits * error;
  }
}

void ErrorCounts::add(const Path& path) {
  for (const Block& block : path.blocks) {
    if (Real error = path.error(block); error.bracket().high > 0) all.emplace_back(std::move(error), block.visits);
  }
  if (all.empty() || (!path.ends_here && all.size() < 2 * merged_)) return;
  const auto key = [](const auto& entry) { return std::pair(entry.first.bracket().high, entry.first.bracket().low); };
  std::ranges::sort(all, std::greater(), key);
  const bool has_intervals = path.facts->precision != Precision::screening;
  auto last = all.begin();
  for (auto next = last + 1; next != all.end(); ++next) {
    const bool are_brackets = !has_intervals && !last->first.is_exact() && !next->first.is_exact();
    if (key(*last) == key(*next) && (are_brackets || certainly(equals(last->first, next->first)))) {
      last->second += next->second;
    } else {
      *++last = *next;
    }
  }
  all.erase(last + 1, all.end());
  merged_ = all.size();
}

}  // namespace fedq::claims
