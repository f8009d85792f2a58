#include "fedq/sampling/variates.hpp"

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

// Boost's binomial is biased at huge n and tiny p: it forms 1 - p, and takes logarithms of ratios near 1.
namespace fedq {
namespace {

constexpr double least_mean_for_rejection = 10;
constexpr Count few_items = 48;

/// ln k! less its Stirling approximation (k + 1/2) ln(k + 1) - (k + 1) + ln(2 pi) / 2.
double stirling_error(double k) {
  static const auto small = [] {
    std::array<double, 32> errors{};
    double log_factorial = 0;
    double next = 1;
    for (double& error : errors) {
      error = log_factorial - ((next - 0.5) * std::log(next) - next + std::log(2 * std::numbers::pi) / 2);
      log_factorial += std::log(next++);
    }
    return errors;
  }();
  if (k < small.size()) return small[static_cast<std::size_t>(k)];
  const double x = 1 / (k + 1);
  return x * (1.0 / 12 - x * x * (1.0 / 360 - x * x * (1.0 / 1260)));
}

/// Whether height <= f(k) / f(mode), for the binomial mass function f.
bool is_under_mass(double height, double k, double mode, double n, double odds, double variance) {
  const double shift = k - mode;
  const double distance = std::abs(shift);
  if (distance <= 12) {  // f(i) / f(i - 1) = odds (n - i + 1) / i
    double rise = 1;
    double fall = 1;
    for (double i = std::min(k, mode) + 1; i <= std::max(k, mode); ++i) {
      rise *= odds * (n - i + 1);
      fall *= i;
    }
    return shift > 0 ? height * fall <= rise : height * rise <= fall;
  }
  const double log_height = std::log(height);
  if (distance < variance / 2 - 1) {  // where the normal curve is provably within `slack`
    const double per_variance = distance / variance;
    const double slack = per_variance * ((distance * (distance / 3 + 0.625) + 1.0 / 6) / variance + 0.5);
    const double excess = log_height + distance * per_variance / 2;
    if (std::abs(excess) > slack) return excess < 0;
  }
  const double rest = n - mode;
  return log_height <= shift * std::log(odds * (n - k + 1) / (k + 1)) - (mode + 0.5) * std::log1p(shift / (mode + 1)) -
                           (rest + 0.5) * std::log1p(-shift / (rest + 1)) + stirling_error(mode) +
                           stirling_error(rest) - stirling_error(k) - stirling_error(n - k);
}

/// Takes `items` uniformly chosen items out of a pool, which is given by the running totals of its colours.
void remove_singly(std::span<Count> running, Count items, Random& random) {
  Random local = random;  // stays in registers
  Count total = running.back();
  const std::span inner = running.first(running.size() - 1);
  for (; items > 0; --items) {
    const Count position = local.below(total--);
    for (Count& passed : inner) passed -= static_cast<Count>(position < passed);
  }
  running.back() = total;
  random = local;
}

}  // namespace

Coin::Coin(double rare, bool tails_are_rare)
    : rare_(rare), odds_(rare / (1 - rare)), log_common_(std::log1p(-rare)), tails_are_rare_(tails_are_rare) {}

Coin::Coin(const Rational& heads) : Coin(to_double(std::min<Rational>(heads, 1 - heads)), 2 * heads > 1) {}

Coin::Coin(Count heads, Count total)
    : Coin(static_cast<double>(std::min(heads, total - heads)) / static_cast<double>(total), 2 * heads > total) {}

Count Coin::heads(Count tosses, Random& random) const {
  const bool few = static_cast<double>(tosses) * rare_ < least_mean_for_rejection;
  const Count rare = few ? search_from_zero(tosses, random) : reject_under_hat(tosses, random);
  return tails_are_rare_ ? tosses - rare : rare;
}

Count Coin::search_from_zero(Count tosses, Random& random) const {
  const auto n = static_cast<double>(tosses);
  const double scale = odds_ * (n + 1);
  double mass = std::exp(n * log_common_);
  double left = random.uniform() - mass;
  Count k = 0;
  // The masses sum to 1 only up to rounding, so the search also ends where they have died out.
  while (left > 0 && k < tosses && mass > 0x1p-70) {
    mass *= scale / static_cast<double>(++k) - odds_;
    left -= mass;
  }
  return k;
}

// Transformed rejection, with the constants of "The generation of binomial random variates" (1993).
Count Coin::reject_under_hat(Count tosses, Random& random) const {
  const auto n = static_cast<double>(tosses);
  const double mean = n * rare_;
  const double variance = mean * (1 - rare_);
  const double deviation = std::sqrt(variance);
  const double b = 1.15 + 2.53 * deviation;
  const double a = -0.0873 + 0.0248 * b + 0.01 * rare_;
  // Offsets from the mode keep their fractions where mean + offset would not.
  const auto mode = static_cast<Count>(mean + rare_);
  const double centre = mean - static_cast<double>(mode) + 0.5;
  while (true) {
    const double u = random.uniform() - 0.5;
    const double v = random.uniform();
    const double edge = 0.5 - std::abs(u);
    const double offset = a * (2 * u / edge) + (b * u + centre);
    if (std::abs(offset) > n) continue;
    const Count k = mode + static_cast<Count>(offset) - (offset < 0 ? 1 : 0);
    if (edge >= 0.07 && (0.92 - v) * b >= 4.2) return k;
    if (k < 0 || k > tosses) continue;
    const double height = v * (2.83 * b + 5.1) * deviation * edge * edge / (b * (a + b * edge * edge));
    if (is_under_mass(height, static_cast<double>(k), static_cast<double>(mode), n, odds_, variance)) return k;
  }
}

// Mark each undecided item with probability wanted / total. If too few are marked they are all taken; if too many,
// the unmarked are all left. Either way about sqrt(wanted) items remain to be settled.
void take_from_urn(std::span<Count> urn, Count wanted, std::span<Count> taken, Random& random) {
  const std::size_t colours = urn.size();
  boost::container::small_vector<Count, 64> scratch(2 * colours, boost::container::default_init);
  const std::span pool(scratch.data(), colours);  // the undecided items, which are still in the urn
  const std::span marked(scratch.data() + colours, colours);
  Count total = 0;
  for (std::size_t i = 0; i < colours; ++i) {
    total += pool[i] = urn[i];
    taken[i] = 0;
  }
  const auto take = [&](std::size_t colour, Count items) {
    taken[colour] += items;
    urn[colour] -= items;
  };
  if (colours == 1) return take(0, wanted);
  while (std::min(wanted, total - wanted) > few_items) {
    const Coin coin(wanted, total);
    Count marks = 0;
    for (std::size_t i = 0; i < colours; ++i) marks += marked[i] = coin.heads(pool[i], random);
    const bool too_few = marks <= wanted;
    for (std::size_t i = 0; i < colours; ++i) {
      take(i, too_few ? marked[i] : 0);
      pool[i] = too_few ? pool[i] - marked[i] : marked[i];
    }
    wanted -= too_few ? marks : 0;
    total = too_few ? total - marks : marks;
  }
  const bool take_few = 2 * wanted <= total;
  std::partial_sum(pool.begin(), pool.end(), marked.begin());
  remove_singly(marked, take_few ? wanted : total - wanted, random);
  for (std::size_t i = 0; i < colours; ++i) {
    const Count rest = marked[i] - (i > 0 ? marked[i - 1] : 0);
    take(i, take_few ? pool[i] - rest : rest);
  }
}

}  // namespace fedq
