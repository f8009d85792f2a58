#pragma once

#include <deque>

#include "fedq/catalogue/regret.hpp"

/// The sums over a path that the claims on regret compare. Each is kept up from window to window.
namespace fedq::claims {

/// By triple, the visits of the agents that are not Byzantine.
struct GoodVisits : std::vector<Count> {
  explicit GoodVisits(const Path& path) : vector(path.facts->shape.triples()) { add(path); }
  void add(const Path& path);
};

/// It needs only `GoodVisits` from earlier windows.
struct GapSum {
  explicit GapSum(const Path& path);
  Real value;
};

/// Section 2.2: the sum over episodes of (V* - V^pi)(s_1), from the policies.
class Regret {
 public:
  explicit Regret(const Path& path);
  void add(const Path& path);

  Real value;

 private:
  Tables<Real> loss_;
};

/// The visits with phi >= Delta_min, and the sum of their phi.
struct Clipped {
  explicit Clipped(const Path& path) { add(path); }
  void add(const Path& path);

  Count visits = 0;
  Real sum;
  Truth is_resolved = Truth::yes;
};

/// Each phi that may be positive, with its visits. After the last window they are distinct and in descending order.
class ErrorCounts {
 public:
  explicit ErrorCounts(const Path& path) { add(path); }
  void add(const Path& path);

  std::deque<std::pair<Real, Count>> all;

 private:
  std::size_t merged_ = 0;
};

/// Calls `take(epsilon, count, sum)` wherever the count and sum of the phi >= epsilon change. Every bound on them falls
/// with epsilon, so that covers all epsilon in (0, H].
void for_each_epsilon(const Path& path, std::invocable<const Real&, Count, const Real&> auto take) {
  Count count = 0;
  Real sum;
  for (const auto& [error, visits] : path.shared<ErrorCounts>().all) {
    if (!certainly(error > 0)) return;  // the bounds are infinite from here on
    take(lesser(error, path.facts->H), count += visits, sum += visits * path.facts->lift(error));
  }
}

}  // namespace fedq::claims
