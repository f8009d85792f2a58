#include "fedq/sampling/kernel.hpp"

namespace fedq {

Kernel::Kernel(const Tables<Rational>& mdp) : model_(convert<double>(mdp, from_rational<double>)) {
  validate(mdp);
  start_ = add_row(mdp.initial);
  rows_.reserve(mdp.shape.triples());
  for (const Law<Rational>& law : mdp.transitions) rows_.push_back(add_row(law));
  for (int triple = 0; std::ssize(rows_) < mdp.shape.triples(); ++triple) rows_.push_back(rows_[triple]);
}

void Kernel::tally_draws(Row row, Count draws, Random& random, Tally& tally) const {
  std::fill_n(tally.begin(), row.width, 0);
  Random local = random;  // stays in registers
  for (; draws > 0; --draws) ++tally[pick(row, local, &Column::outcomes)];
  random = local;
}

Kernel::Row Kernel::add_row(const Law<Rational>& law) {
  const Row row{static_cast<int>(columns_.size()), static_cast<int>(law.size())};
  constexpr __uint128_t full = static_cast<__uint128_t>(1) << 64;
  std::vector<__uint128_t> heights;  // width * probability, in units of 2^-64
  std::vector<int> low;
  std::vector<int> high;
  Rational rest = 1;
  for (int j = 0; j < row.width; ++j) {
    const auto& [state, probability] = law[j];
    coins_.emplace_back(probability / rest);
    rest -= probability;
    columns_.push_back({.outcomes = {j, j}, .states = {state, state}});
    const Integer units = (numerator(probability) << 64) / denominator(probability);
    heights.push_back(row.width == 1 ? full : static_cast<__uint128_t>(units.convert_to<std::uint64_t>()) * row.width);
    (heights[j] < full ? low : high).push_back(j);
  }
  // Fill each low column from a high one. A column that is left over is its own alias.
  while (!low.empty() && !high.empty()) {
    const int taker = low.back();
    const int giver = high.back();
    low.pop_back();
    columns_[row.first + taker].cut = static_cast<std::uint64_t>(heights[taker]);
    columns_[row.first + taker].outcomes[1] = giver;
    columns_[row.first + taker].states[1] = law[giver].state;
    heights[giver] -= full - heights[taker];
    if (heights[giver] < full) {
      high.pop_back();
      low.push_back(giver);
    }
  }
  return row;
}

}  // namespace fedq
