#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <concepts>
#include <span>
#include <vector>

#include "fedq/mdp/model.hpp"
#include "fedq/sampling/variates.hpp"

namespace fedq {

/// A model's rows, prepared for drawing. Only states of positive probability can come out.
class Kernel {
 public:
  struct Row {
    std::uint32_t first = 0;
    std::uint32_t width = 0;
  };

  explicit Kernel(const Tables<Rational>& mdp);

  [[nodiscard]] const Tables<double>& model() const { return model_; }
  [[nodiscard]] Row start() const { return start_; }
  [[nodiscard]] Row row(int triple) const { return rows_[triple]; }

  /// One state, by the alias method. Probabilities are right to 2^-64 times the width of the row.
  int draw(Row row, Random& random) const { return pick(row, random.bits()).state; }

  /// A row has two slots for each of its states. Slot 2 j holds state j, and an odd slot any of them.
  [[nodiscard]] int state(Row row, std::size_t slot) const { return (&columns_[row.first])[slot / 2].states[slot % 2]; }

  /// A move of an episode, between cells.
  struct Step {
    int from = 0;
    int to = 0;
    std::uint64_t slot = 0;  // of the next state in its row; 0 at the last step
  };

  /// Fills `steps` with whole episodes, one after another. They begin in `starts`, or if that is empty by the start
  /// law.
  void walk(std::span<const int> policy, std::span<const int> starts, std::span<Step> steps, Random& random) const;

  /// A multinomial: adds how often each state comes up in `draws` draws to `tally`, in the order of the row.
  void count_draws(Row row, Count draws, Random& random, std::span<Count> tally) const;

  /// The same, by a call of `take(state, count)` for each state that comes up.
  void draw_many(Row row, Count draws, Random& random, std::invocable<int, Count> auto take) const {
    if (draws * 4 <= row.width) {
      for (; draws > 0; --draws) take(draw(row, random), 1);
      return;
    }
    boost::container::small_vector<Count, 256> tally(row.width);
    count_draws(row, draws, random, {tally.data(), tally.size()});
    for (std::size_t j = 0; j < row.width; ++j) {
      if (tally[j] > 0) take(state(row, 2 * j), tally[j]);
    }
  }

 private:
  struct Column {
    std::uint64_t cut = 0;
    std::array<int, 2> states{};  // the column's own below the cut, and its alias from there on
  };

  struct Pick {
    std::size_t slot;
    int state;
  };

  [[nodiscard]] Pick pick(Row row, std::uint64_t bits) const {
    const auto [whole, fraction] = Random::point(row.width, bits);
    const Column& column = columns_[row.first + whole];
    const auto side = static_cast<std::size_t>(fraction >= column.cut);  // no branch to mispredict
    return {2 * whole + side, column.states[side]};
  }

  Row add_row(const Law<Rational>& law);

  Tables<double> model_;
  std::vector<Column> columns_;
  std::vector<std::uint32_t> places_;  // by slot, where its state comes in the row
  std::vector<Coin> coins_;            // P(this state | not an earlier one), from exact fractions
  Row start_;
  std::vector<Row> rows_;
};

}  // namespace fedq
