#pragma once

#include <boost/math/special_functions/gamma.hpp>
#include <map>

namespace fedq::test {

/// A test of fit fails by chance once in a million, so all of them together almost never do.
inline constexpr double false_alarm = 1e-6;

template <class Key>
using Histogram = std::map<Key, double>;

/// Pearson's test, with neighbouring cells pooled until each expects 10. Something seen but impossible gives 0.
template <class Key>
double fit(const Histogram<Key>& seen, const Histogram<Key>& law) {
  double total = 0;
  for (const auto& [key, count] : seen) {
    if (!law.contains(key)) return 0;
    total += count;
  }
  std::vector<std::pair<double, double>> cells(1);
  for (const auto& [key, probability] : law) {
    if (cells.back().second >= 10) cells.emplace_back();
    cells.back().first += seen.contains(key) ? seen.at(key) : 0;
    cells.back().second += total * probability;
  }
  if (cells.size() > 1 && cells.back().second < 10) {
    cells[cells.size() - 2].first += cells.back().first;
    cells[cells.size() - 2].second += cells.back().second;
    cells.pop_back();
  }
  double statistic = 0;
  for (const auto& [count, expected] : cells) statistic += (count - expected) * (count - expected) / expected;
  return cells.size() == 1 ? 1 : boost::math::gamma_q(static_cast<double>(cells.size() - 1) / 2, statistic / 2);
}

/// The chance of so large a Kolmogorov-Smirnov distance between two samples of equal size from one law.
inline double agreement(std::vector<double> a, std::vector<double> b) {
  std::ranges::sort(a);
  std::ranges::sort(b);
  double distance = 0;
  for (const auto* sample : {&a, &b}) {
    for (const double x : *sample) {
      const auto lead = (std::ranges::upper_bound(a, x) - a.begin()) - (std::ranges::upper_bound(b, x) - b.begin());
      distance = std::max(distance, static_cast<double>(std::abs(lead)));
    }
  }
  return 2 * std::exp(-distance * distance / static_cast<double>(a.size()));
}

}  // namespace fedq::test
