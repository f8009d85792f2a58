#pragma once

#include "greedy_learner.hpp"

namespace fedq {

/// The robust mean of Chen and others, "Byzantine-Robust Online and Offline Distributed Reinforcement Learning",
/// AISTATS 2023: Algorithm 4, with the error of their (31).
template <Scalar Number>
class WeightedClique {
  using Root = Rooted<Number>;

 public:
  struct Report {
    Count count = 0;  // n_j
    Number mean{};    // x_j
  };
  struct Estimate {
    Number mean;
    Number error;
  };

  /// The failure probability d is far below the least double, so it comes as ln(1/d).
  WeightedClique(int agents, const Rational& alpha, const Rational& eps, const Real& log_inverse_d)
      : rank_(static_cast<int>(floor_of(2 * alpha * agents))),
        eps_(from_rational<Number>(eps)),
        each_(from_real<Root>(sqrt(2 * (log(Real(2 * agents)) + log_inverse_d)))),
        together_(from_real<Root>(2 * sqrt(2 * (log(Real(2)) + log_inverse_d)))),
        corrupted_(from_rational<Root>(8 * alpha * agents) * each_) {}

  /// n_cut, the (2 alpha m + 1)-th largest count.
  Count cut(std::span<const Report> reports) {
    counts_.clear();
    for (const Report& report : reports) counts_.push_back(report.count);
    std::ranges::nth_element(counts_, counts_.begin() + rank_, std::greater());
    return counts_[rank_];
  }

  /// sigma sqrt(2 ln(2m/d) / u) + eps.
  [[nodiscard]] Number radius(Count sigma, Count weight) const {
    return as_bonus<Number>(Root(sigma) * each_ / root_of(Root(weight))) + eps_;
  }

  /// For a cut above 0. An agent with no count has the whole line, so it is in every set, with no weight.
  Estimate operator()(std::span<const Report> reports, Count cut, Count sigma) {
    spans_.clear();
    Count total = 0;  // U
    for (const auto& [count, mean] : reports) {
      if (count == 0) continue;
      const Count weight = std::min(count, cut);
      const Number reach = radius(sigma, weight);
      spans_.push_back({weight, mean, ordered(mean - reach), ordered(mean + reach)});
      total += weight;
    }
    const Root spread = together_ / root_of(Root(total)) + corrupted_ * root_of(Root(cut)) / Root(total);
    return {mean_of_largest_set(), as_bonus<Number>(Root(sigma) * spread) + Number(Count{5}) * eps_};
  }

 private:
  using End = std::conditional_t<Ordered<Number>, Number, Bracket>;

  /// An agent's interval.
  struct Span {
    Count weight;  // u_j
    Number mean;
    End low;
    End high;
  };

  static End ordered(const Number& x) {
    if constexpr (std::same_as<Number, Interval>) {
      return Real(x).bracket();
    } else {
      return x;
    }
  }

  /// Of the largest sets of intervals that share a point, the lowest.
  Number mean_of_largest_set() {
    if constexpr (Ordered<Number>) {
      return mean_at(best_point(std::identity(), std::identity()), std::identity(), std::identity());
    } else {
      // The sets are known if the same intervals meet when all are at their widest and at their narrowest.
      if (meetings(&Bracket::low, &Bracket::high) == meetings(&Bracket::high, &Bracket::low))
        return mean_at(best_point(&Bracket::low, &Bracket::high), &Bracket::low, &Bracket::high);
      Bracket hull = ordered(spans_.front().mean);
      for (const Span& span : spans_)
        hull = {lesser(hull, ordered(span.mean)).low, greater(hull, ordered(span.mean)).high};
      return from_real<Number>(Real(hull));
    }
  }

  using Point = std::conditional_t<Ordered<Number>, Number, double>;
  using Side = std::conditional_t<Ordered<Number>, std::identity, double Bracket::*>;

  void take_ends(Side of_low, Side of_high) {
    lows_.clear();
    highs_.clear();
    for (const Span& span : spans_) {
      lows_.push_back(std::invoke(of_low, span.low));
      highs_.push_back(std::invoke(of_high, span.high));
    }
  }

  /// The pairs of a lower end and an upper end that is not below it.
  Count meetings(Side of_low, Side of_high) {
    take_ends(of_low, of_high);
    std::ranges::sort(lows_);
    Count pairs = 0;
    for (const Point& high : highs_) pairs += std::ranges::upper_bound(lows_, high) - lows_.begin();
    return pairs;
  }

  /// The lowest point that is in the most intervals.
  Point best_point(Side of_low, Side of_high) {
    take_ends(of_low, of_high);
    if (Point last = std::ranges::max(lows_); last <= std::ranges::min(highs_)) return last;
    std::ranges::sort(lows_);
    std::ranges::sort(highs_);
    std::size_t best = 0;
    for (std::size_t begun = 0, ended = 0, most = 0; begun < lows_.size(); ++begun) {
      while (highs_[ended] < lows_[begun]) ++ended;
      if (begun + 1 - ended <= most) continue;
      most = begun + 1 - ended;
      best = begun;
    }
    return lows_[best];
  }

  [[nodiscard]] Number mean_at(const Point& point, Side of_low, Side of_high) const {
    Number sum{};
    Count weight = 0;
    for (const Span& span : spans_) {
      if (point < std::invoke(of_low, span.low) || std::invoke(of_high, span.high) < point) continue;
      sum += Number(span.weight) * span.mean;
      weight += span.weight;
    }
    return sum / Number(weight);
  }

  int rank_;
  Number eps_;
  Root each_;       // sqrt(2 ln(2m/d))
  Root together_;   // 2 sqrt(2 ln(2/d))
  Root corrupted_;  // 8 alpha m sqrt(2 ln(2m/d))
  std::vector<Count> counts_;
  std::vector<Span> spans_;
  std::vector<Point> lows_;
  std::vector<Point> highs_;
};

}  // namespace fedq
