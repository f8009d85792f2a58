#pragma once

#include "slips.hpp"

namespace fedq::oracle {

/// A slip that a rule looks out for.
struct Watch {
  const Slip* slip = nullptr;
  Count occasions = 0;
  Count next = 0;

  /// Counts an occasion on which the slip might show, and says whether to try it. After many tries in vain they thin
  /// out, so that a long trace costs only their logarithm. To skip one can leave a slip listed, but never clears one.
  bool is_due() {
    constexpr Count all_tried = 512;
    if (occasions++ < next) return false;
    next = occasions < all_tried ? 0 : occasions + occasions / 64;
    return true;
  }
};

using Watches = std::vector<Watch>;

/// The slips that apply to a run, and which of them its samples have exposed so far.
class Blindness {
 public:
  Blindness(Slips slips, double tolerance)
      : slips_(std::move(slips)), is_open_(all_slips().size()), tolerance_(tolerance) {
    for (const Slip* slip : slips_) is_open_[slip - all_.data()] = 1;
  }

  [[nodiscard]] const Slips& slips() const { return slips_; }
  [[nodiscard]] bool is_open(const Slip& slip) const { return is_open_[&slip - all_.data()] != 0; }
  void expose(const Slip& slip) { is_open_[&slip - all_.data()] = 0; }

  [[nodiscard]] Watches watch(std::predicate<const Slip&> auto wanted) const {
    Watches watches;
    for (const Slip* slip : slips_) {
      if (wanted(*slip)) watches.push_back({slip});
    }
    return watches;
  }

  /// Exposes each slip that `shows`, and stops watching those that are exposed.
  void look(Watches& watches, std::predicate<Watch&> auto shows) {
    bool any_is_closed = false;
    for (Watch& each : watches) {
      if (is_open(*each.slip) && shows(each)) expose(*each.slip);
      any_is_closed |= !is_open(*each.slip);
    }
    if (any_is_closed) std::erase_if(watches, [&](const Watch& each) { return !is_open(*each.slip); });
  }

  /// Whether a learner that logged `slipped` would be reported. One tolerance is the rule's, and one is for the error
  /// that the logged tables may have had before.
  [[nodiscard]] bool is_beyond(double slipped, double low, double high, double tolerances = 2) const {
    constexpr double rounding = 1e-12;
    const double margin = (tolerances * tolerance_ + rounding) * std::max({1.0, std::abs(low), std::abs(high)});
    return std::isnan(slipped) || slipped < low - margin || slipped > high + margin;
  }
  [[nodiscard]] bool is_beyond(double slipped, const Bracket& expected, double tolerances = 2) const {
    return is_beyond(slipped, expected.low, expected.high, tolerances);
  }

  [[nodiscard]] std::vector<KnownSlip> blind_to() const {
    std::vector<KnownSlip> open;
    for (const Slip* slip : slips_) {
      if (is_open(*slip)) open.push_back(slip->known());
    }
    return open;
  }

 private:
  std::span<const Slip> all_ = all_slips();
  Slips slips_;
  std::vector<char> is_open_;  // by place in the list
  double tolerance_;
};

}  // namespace fedq::oracle
