#include "fedq/sampling/kernel.hpp"

namespace fedq {

Kernel::Kernel(const Tables<Rational>& mdp) : model_(convert<double>(mdp, from_rational<double>)) {
  validate(mdp);
  start_ = add_row(mdp.initial);
  rows_.reserve(mdp.shape.triples());
  for (const Law<Rational>& law : mdp.transitions) rows_.push_back(add_row(law));
  for (int triple = 0; std::ssize(rows_) < mdp.shape.triples(); ++triple) rows_.push_back(rows_[triple]);
}

// Each draw of an episode waits for the one before, so the episodes go side by side, a step at a time. They spend the
// random numbers as if one were played after another; until then a number waits in the `slot` that it decides.
void Kernel::walk(std::span<const int> policy, std::span<const int> starts, std::span<Step> steps,
                  Random& random) const {
  const std::size_t horizon = model_.shape.horizon;
  const int cells = model_.shape.cells();
  const int states = model_.shape.states;
  const int actions = model_.shape.actions;
  const std::size_t size = steps.size();
  Random local = random;  // stays in registers
  const Row start = start_;
  const bool draws_starts = starts.empty();
  const int* given = starts.data();
  for (Step* step = steps.data(); step != steps.data() + size; ++step) {
    step->from = draws_starts ? draw(start, local) : *given++;
    for (const Step* last = step + horizon - 1; step != last; ++step) step->slot = local.bits();
  }
  random = local;
  std::size_t first = 0;
  for (int next_step = states; next_step < cells; next_step += states, ++first) {
    for (std::size_t i = first; i < size; i += horizon) {
      Step& step = steps[i];
      const auto [slot, state] = pick(rows_[step.from * actions + policy[step.from]], step.slot);
      step.slot = slot;
      step.to = steps[i + 1].from = next_step + state;
    }
  }
  for (std::size_t i = first; i < size; i += horizon) {
    steps[i].to = cells;
    steps[i].slot = 0;
  }
}

void Kernel::count_draws(Row row, Count draws, Random& random, std::span<Count> tally) const {
  constexpr Count draws_per_binomial = 24;
  if (draws < draws_per_binomial * (Count{row.width} - 1)) {
    const std::uint32_t* places = &places_[2 * std::size_t{row.first}];
    Random local = random;  // stays in registers
    for (; draws > 0; --draws) ++tally[places[pick(row, local.bits()).slot]];
    random = local;
    return;
  }
  for (std::size_t j = 0; j + 1 < row.width && draws > 0; ++j) {
    const Count hits = coins_[row.first + j].heads(draws, random);
    tally[j] += hits;
    draws -= hits;
  }
  tally[row.width - 1] += draws;
}

Kernel::Row Kernel::add_row(const Law<Rational>& law) {
  const Row row{static_cast<std::uint32_t>(columns_.size()), static_cast<std::uint32_t>(law.size())};
  constexpr __uint128_t full = static_cast<__uint128_t>(1) << 64;
  std::vector<__uint128_t> heights;  // width * probability, in units of 2^-64
  std::vector<int> low;
  std::vector<int> high;
  Rational rest = 1;
  for (int j = 0; j < std::ssize(law); ++j) {
    const auto& [state, probability] = law[j];
    coins_.emplace_back(probability / rest);
    rest -= probability;
    columns_.push_back({.states = {state, state}});
    places_.insert(places_.end(), 2, j);
    const Integer units = (numerator(probability) << 64) / denominator(probability);
    heights.push_back(row.width == 1 ? full : static_cast<__uint128_t>(units.convert_to<std::uint64_t>()) * row.width);
    (heights[j] < full ? low : high).push_back(j);
  }
  // Fill each low column from a high one. A column that is left over is its own alias.
  while (!low.empty() && !high.empty()) {
    const int taker = low.back();
    const int giver = high.back();
    low.pop_back();
    const std::size_t column = row.first + taker;
    columns_[column].cut = static_cast<std::uint64_t>(heights[taker]);
    columns_[column].states[1] = law[giver].state;
    places_[2 * column + 1] = giver;
    heights[giver] -= full - heights[taker];
    if (heights[giver] < full) {
      high.pop_back();
      low.push_back(giver);
    }
  }
  return row;
}

}  // namespace fedq
