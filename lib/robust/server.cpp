#include "fedq/robust/server.hpp"

#include <algorithm>

#include "fedq/core/error.hpp"

namespace fedq::robust {
namespace {

template <Ordered Number>
std::optional<Number> finite_mean(std::span<const Message<Number>> messages, const std::vector<int>& bucket) {
  Number sum{};
  const Number* least = &messages[bucket.front()].value;
  const Number* most = least;
  for (const int agent : bucket) {
    if (!messages[agent].is_finite()) return std::nullopt;
    const Number& value = messages[agent].value;
    sum += value;
    if (value < *least) least = &value;
    if (value > *most) most = &value;
  }
  if constexpr (std::same_as<Number, double>) {
    if (!std::isfinite(sum)) return std::nullopt;
  }
  return std::clamp<Number>(sum / Number(std::ssize(bucket)), *least, *most);  // rounding must not leave the range
}

}  // namespace

Buckets deal_buckets(int agents, int buckets) {
  if (buckets < 1 || buckets > agents) refuse("{} agents cannot fill {} buckets", agents, buckets);
  Buckets dealt(buckets);
  for (int agent = 0; agent < agents; ++agent) dealt[agent % buckets].push_back(agent);
  return dealt;
}

template <Ordered Number>
Message<Number> median_of_means(std::span<const Message<Number>> messages, const Buckets& buckets) {
  std::vector<Number> means;
  means.reserve(buckets.size());
  for (const auto& bucket : buckets) {
    if (auto mean = finite_mean(messages, bucket)) means.push_back(std::move(*mean));
  }
  const auto middle = std::ssize(buckets) / 2;
  if (middle >= std::ssize(means)) return {.kind = Finiteness::nan};
  const auto upper = means.begin() + middle;
  std::nth_element(means.begin(), upper, means.end());
  if (buckets.size() % 2 == 1) return {*upper};
  const Number& lower = *std::max_element(means.begin(), upper);
  return {std::clamp<Number>(lower / 2 + *upper / 2, lower, *upper)};
}

template Message<double> median_of_means(std::span<const Message<double>>, const Buckets&);
template Message<Rational> median_of_means(std::span<const Message<Rational>>, const Buckets&);

}  // namespace fedq::robust
