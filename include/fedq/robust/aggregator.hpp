#pragma once

#include <algorithm>
#include <optional>

#include "fedq/robust/attack.hpp"

namespace fedq::robust {

/// All that the server has when it aggregates one pair.
template <Ordered Number>
struct Inbox {
  std::span<const Message<Number>> messages;  // by agent
  const Buckets& buckets;
  int byzantine;  // how many there are, but not which

  /// The messages that are numbers, from the least up.
  [[nodiscard]] std::vector<Number> sorted() const {
    std::vector<Number> values;
    for (const Message<Number>& message : messages) {
      if (message.is_finite()) values.push_back(message.value);
    }
    std::sort(values.begin(), values.end());
    return values;
  }
};

/// None if the aggregate is not a number, which ends the run.
template <Ordered Number>
using Combine = std::function<std::optional<Number>(const Inbox<Number>& inbox)>;

/// Turns the messages for a pair into d_k. Give it one generic lambda, which serves both number types.
class Aggregator {
 public:
  /// Plain averaging is the median of the means of one bucket.
  enum BuiltIn : std::uint8_t { median_of_means, mean };

  Aggregator(BuiltIn which = median_of_means);
  template <class Lambda>
    requires std::convertible_to<Lambda, Combine<double>> && std::convertible_to<Lambda, Combine<Rational>>
  Aggregator(std::string name, const Lambda& combine) : name_(own_name(std::move(name))), combines_(combine, combine) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_built_in() const { return built_in_.has_value(); }
  bool operator==(BuiltIn which) const { return built_in_ == which; }

  template <Ordered Number>
  Message<Number> operator()(const Inbox<Number>& inbox) const;

 private:
  /// Refuses a name by which a trace would pass for that of a built-in one.
  static std::string own_name(std::string name);

  std::string name_;
  std::optional<BuiltIn> built_in_;
  std::tuple<Combine<double>, Combine<Rational>> combines_;
};

}  // namespace fedq::robust
