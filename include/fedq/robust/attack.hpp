#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "fedq/trace/record.hpp"

namespace fedq::robust {

using trace::Buckets;
using trace::Finiteness;
using trace::Message;

/// All that the Byzantine agents see when they choose their messages for one pair. They are agents 0 to B - 1, who
/// sit in B different buckets.
template <Ordered Number>
struct View {
  const DiscountedMdp& mdp;
  const Buckets& buckets;
  int pair;
  int byzantine;
  std::span<const Number> honest;  // by agent: what each would send if it were honest
  const Number& q;                 // before the epoch
  const Number& q_star;
  const Number& alpha;
};

template <Ordered Number>
using Forge = std::function<void(const View<Number>& view, std::span<Message<Number>> messages)>;

inline constexpr Count default_attack_size = 1'000'000'000;

/// Fills in the B Byzantine messages for a pair. Give it one generic lambda, which serves both number types.
class Attack {
 public:
  Attack() = default;
  template <std::invocable<const View<double>&, std::span<Message<double>>> Lambda>
    requires std::invocable<Lambda, const View<Rational>&, std::span<Message<Rational>>>
  Attack(std::string name, const Lambda& forge) : name_(std::move(name)), forges_(forge, forge) {}

  /// "none" leaves the messages honest.
  [[nodiscard]] const std::string& name() const { return name_; }

  template <Ordered Number>
  void operator()(const View<Number>& view, std::span<Message<Number>> messages) const {
    if (const auto& forge = std::get<Forge<Number>>(forges_)) forge(view, messages);
  }

  Rational size = default_attack_size;  // that a built-in one was made with

 private:
  std::string name_ = "none";
  std::tuple<Forge<double>, Forge<Rational>> forges_;
};

inline constexpr std::array<std::string_view, 7> attack_names{"none", "huge", "flip", "nan", "edge", "worst", "steer"};

/// A built-in attack; docs/algorithms.md describes each. `huge` sends `size`, and `steer` moves the plain mean to it.
Attack make_attack(std::string_view name, const Rational& size = default_attack_size);

}  // namespace fedq::robust
