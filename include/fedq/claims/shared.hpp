#pragma once

#include <any>
#include <concepts>
#include <map>
#include <typeindex>

namespace fedq::claims {

/// Quantities that several claims need, each computed once. A quantity is a type that is built from its owner.
class Shared {
 public:
  Shared() = default;
  Shared(const Shared& /*other*/) {}  // a copy may be changed, so it starts afresh
  Shared(Shared&&) = default;
  Shared& operator=(const Shared&) = delete;
  Shared& operator=(Shared&&) = default;
  ~Shared() = default;

  template <std::copyable Quantity, class Owner>
    requires std::constructible_from<Quantity, const Owner&>
  const Quantity& get(const Owner& owner) const {
    std::any& slot = known_[typeid(Quantity)];
    return slot.has_value() ? *std::any_cast<Quantity>(&slot) : slot.emplace<Quantity>(owner);
  }

 private:
  mutable std::map<std::type_index, std::any> known_;
};

}  // namespace fedq::claims
