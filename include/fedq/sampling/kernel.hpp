#pragma once

#include <array>
#include <concepts>
#include <vector>

#include "fedq/mdp/model.hpp"
#include "fedq/sampling/variates.hpp"

namespace fedq {

/// A model's rows, prepared for drawing. Only states of positive probability can come out.
class Kernel {
 public:
  struct Row {
    int first = 0;
    int width = 0;
  };

  explicit Kernel(const Tables<Rational>& mdp);

  [[nodiscard]] const Tables<double>& model() const { return model_; }
  [[nodiscard]] Row start() const { return start_; }
  [[nodiscard]] Row row(int triple) const { return rows_[triple]; }

  /// One state, by the alias method. Probabilities are right to 2^-64 times the width of the row.
  int draw(Row row, Random& random) const { return pick(row, random, &Column::states); }

  /// A multinomial: calls `take(state, count)` for each state that comes up in `draws` draws.
  void draw_many(Row row, Count draws, Random& random, std::invocable<int, Count> auto take) const {
    const Column* columns = &columns_[row.first];
    if (draws * 4 <= row.width) {
      for (; draws > 0; --draws) take(draw(row, random), 1);
    } else if (draws < draws_per_binomial * (row.width - 1) && row.width <= widest_tally) {
      Tally tally;
      tally_draws(row, draws, random, tally);
      for (int j = 0; j < row.width; ++j) {
        if (tally[j] > 0) take(columns[j].states[0], tally[j]);
      }
    } else {
      for (int j = 0; draws > 0; ++j) {
        const Count hits = j + 1 == row.width ? draws : coins_[row.first + j].heads(draws, random);
        if (hits > 0) take(columns[j].states[0], hits);
        draws -= hits;
      }
    }
  }

 private:
  static constexpr Count draws_per_binomial = 24;
  static constexpr int widest_tally = 1024;

  struct Column {
    std::uint64_t cut = 0;
    std::array<int, 2> outcomes{};  // the column's own index below the cut, and its alias from there on
    std::array<int, 2> states{};    // of those two
  };

  int pick(Row row, Random& random, std::array<int, 2> Column::* sides) const {
    const auto [whole, fraction] = random.point(row.width);
    const Column& column = columns_[row.first + whole];
    return (column.*sides)[static_cast<int>(fraction >= column.cut)];  // no branch to mispredict
  }

  using Tally = std::array<int, widest_tally>;

  /// Sets the first `row.width` entries of `tally`.
  void tally_draws(Row row, Count draws, Random& random, Tally& tally) const;
  Row add_row(const Law<Rational>& law);

  Tables<double> model_;
  std::vector<Column> columns_;
  std::vector<Coin> coins_;  // P(this state | not an earlier one), from exact fractions
  Row start_;
  std::vector<Row> rows_;
};

}  // namespace fedq
