#include "fedq/core/error.hpp"
#include "points.hpp"
#include "task.hpp"

namespace fedq::claims {
namespace {

constexpr Count points_per_piece = 500;

class PointTask final : public Task {
 public:
  PointTask(const CheckRequest& request, int claim, std::vector<Point> points)
      : request_(request), body_(*request.claims[claim].on_points()), points_(std::move(points)) {
    name = body_.only_at_seed ? "experiment" : "arithmetic";
    counts_points = true;
    judged = {claim};
    if (!body_.only_at_seed) setting.coverage = coverage_of(body_, points_);
  }

  [[nodiscard]] Count pieces() const override {
    return (std::ssize(points_) + points_per_piece - 1) / points_per_piece;
  }

  [[nodiscard]] std::vector<Tally> run(Count piece) const override {
    Tally tally;
    const Count end = std::min<Count>(std::ssize(points_), (piece + 1) * points_per_piece);
    for (Count i = piece * points_per_piece; i < end; ++i) tally.add({evaluate(body_, points_[i])}, i);
    if (is_outside() && tally.unresolved > 0 && !tally.skipped.empty())
      refuse("{}, and the statement is undefined there: {}", describe(setting.coverage.value()), tally.skipped);
    if (auto& tightest = tally.tightest) tightest->where = where(points_[tightest->path], tightest->where);
    return {tally};
  }

  [[nodiscard]] Terms terms(const Claim& /*claim*/) const override { return {}; }

  [[nodiscard]] Witness counterexample(const Claim& /*claim*/, const Tally& tally) const override {
    Point point = points_[tally.failing_path];
    walk(point, [&](const Point& next) { return next < point && evaluate(body_, next).failure; });
    const auto failure = evaluate(body_, point).failure.value();
    return {.what = fmt::format("{} at {}", failure.text, where(point, describe(failure.place))),
            .point = point,
            .failure = failure};
  }

  [[nodiscard]] Witness witness(const std::optional<Tightest>& tightest) const override {
    return {.what = tightest_text(tightest), .point = points_[tightest ? tightest->path : 0]};
  }

  [[nodiscard]] TaskPointer climb(int claim, const Tightest& from) const override {
    if (is_outside()) return nullptr;
    Point point = points_[from.path];
    double best = from.ratio;
    walk(point, [&](const Point& next) {
      const auto tightest = evaluate(body_, next).tightest;
      if (!tightest || tightest->ratio <= best) return false;
      best = tightest->ratio;
      return true;
    });
    return std::make_shared<PointTask>(request_, claim, std::vector<Point>{point});
  }

 private:
  [[nodiscard]] bool is_outside() const { return setting.coverage && !setting.coverage->outside.empty(); }

  /// Moves one coordinate at a time, by ever smaller strides, for as long as a move is accepted.
  void walk(Point& point, std::predicate<const Point&> auto accept) const {
    for (bool moved = !body_.only_at_seed && !is_outside(); std::exchange(moved, false);) {
      for (std::size_t i = 0; i < point.size(); ++i) {
        const Range& range = body_.ranges[i];
        for (Wide stride = Wide{range.most} - range.least; stride > 0; stride /= 2) {
          for (const Wide move : {-stride, stride}) {
            Point next = point;
            next[i] = clamped(point[i] + move, range);
            if (next == point || !accept(next)) continue;
            point = next;
            moved = true;
          }
        }
      }
    }
  }

  [[nodiscard]] std::string where(const Point& point, const std::string& part) const {
    return describe(body_, point) + (part.empty() ? "" : ", " + part);
  }

  const CheckRequest& request_;
  const OnPoints& body_;
  std::vector<Point> points_;
};

}  // namespace

TaskPointer point_task(const CheckRequest& request, int claim) {
  return std::make_shared<PointTask>(request, claim, points_for(request.claims[claim], request));
}

}  // namespace fedq::claims
