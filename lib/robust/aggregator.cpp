#include "fedq/robust/aggregator.hpp"

#include "fedq/core/error.hpp"
#include "fedq/robust/server.hpp"

namespace fedq::robust {

Aggregator::Aggregator(BuiltIn which) : name_(which == mean ? "mean" : "median-of-means"), built_in_(which) {}

std::string Aggregator::own_name(std::string name) {
  if (name.empty() || name == Aggregator(mean).name() || name == Aggregator().name())
    refuse("an aggregator of your own needs a name, and not that of a built-in one");
  return name;
}

template <Ordered Number>
Message<Number> Aggregator::operator()(const Inbox<Number>& inbox) const {
  if (built_in_) return robust::median_of_means(inbox.messages, inbox.buckets);
  std::optional<Number> aggregate = std::get<Combine<Number>>(combines_)(inbox);
  if constexpr (std::same_as<Number, double>) {
    if (aggregate && !std::isfinite(*aggregate)) aggregate.reset();
  }
  if (!aggregate) return {.kind = Finiteness::nan};
  return {std::move(*aggregate)};
}

template Message<double> Aggregator::operator()(const Inbox<double>&) const;
template Message<Rational> Aggregator::operator()(const Inbox<Rational>&) const;

}  // namespace fedq::robust
