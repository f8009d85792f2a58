#include <set>

#include "fedq/core/error.hpp"
#include "fedq/sampling/random.hpp"
#include "task.hpp"

namespace fedq::claims {
namespace {

/// Wide enough for the sum or the difference of any two counts.
using Wide = __int128_t;

Count clamped(Wide value, const Range& range) {
  return static_cast<Count>(std::clamp<Wide>(value, range.least, range.most));
}

/// Every combination of the `values` of each range.
void add_product(const std::vector<Range>& ranges, std::invocable<const Range&> auto values, std::set<Point>& points) {
  std::vector<Point> partial(1);
  for (const Range& range : ranges) {
    for (const Point& start : std::exchange(partial, {})) {
      for (const Wide value : values(range)) partial.emplace_back(start).push_back(clamped(value, range));
    }
  }
  points.insert(partial.begin(), partial.end());
}

std::vector<Point> points_for(const OnPoints& body, const CheckRequest& request) {
  if (request.only_point) return {*request.only_point};
  if (body.only_at_seed) return {{static_cast<Count>(request.seed)}};
  std::set<Point> points(body.examples.begin(), body.examples.end());
  add_product(body.ranges, [](const Range& range) { return std::array{range.least, range.most}; }, points);
  add_product(
      body.ranges,
      [](const Range& range) { return std::array{Wide{range.least}, Wide{range.least} + 1, Wide{range.least} + 2}; },
      points);
  Random random(request.seed);
  for (int i = 0; i < (request.effort == Effort::full ? 4000 : 200); ++i) {
    Point point;
    for (const Range& range : body.ranges) {  // every order of magnitude is about as likely
      const auto size = static_cast<std::uint64_t>(Wide{range.most} - range.least);
      const Count shift = i % 2 == 0 ? 0 : random.below(std::max<Count>(1, std::bit_width(size)));
      const std::uint64_t most = size >> shift;
      const bool is_narrow = most < std::numeric_limits<Count>::max();
      point.push_back(clamped(
          range.least + (is_narrow ? Wide{random.below(static_cast<Count>(most) + 1)} : Wide{random.point(most).whole}),
          range));
    }
    points.insert(point);
  }
  return {points.begin(), points.end()};
}

class PointTask final : public Task {
 public:
  PointTask(const CheckRequest& request, int claim, std::vector<Point> points)
      : request_(request), body_(*request.claims[claim].on_points()), points_(std::move(points)) {
    name = body_.only_at_seed ? "experiment" : "arithmetic";
    counts_points = true;
    judged = {claim};
  }

  [[nodiscard]] Count pieces() const override { return 1; }

  [[nodiscard]] std::vector<Tally> run(Count /*piece*/) const override {
    Tally tally;
    for (Count i = 0; i < std::ssize(points_); ++i) tally.add({evaluate(body_, points_[i])}, i);
    if (auto& tightest = tally.tightest) tightest->where = where(points_[tightest->path], tightest->where);
    return {tally};
  }

  [[nodiscard]] Terms terms(const Claim& /*claim*/) const override { return {}; }

  [[nodiscard]] Witness counterexample(const Claim& /*claim*/, const Tally& tally) const override {
    Point point = points_[tally.failing_path];
    walk(point, [&](const Point& next) { return next < point && evaluate(body_, next).failure; });
    const auto failure = evaluate(body_, point).failure.value();
    return {.what = fmt::format("{} at {}", failure.text, where(point, describe(failure.place))), .point = point};
  }

  [[nodiscard]] Witness witness(const std::optional<Tightest>& tightest) const override {
    return {.what = tightest_text(tightest), .point = points_[tightest ? tightest->path : 0]};
  }

  [[nodiscard]] TaskPointer climb(int claim, const Tightest& from) const override {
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
  /// Moves one coordinate at a time, by ever smaller strides, for as long as a move is accepted.
  void walk(Point& point, std::predicate<const Point&> auto accept) const {
    for (bool moved = !body_.only_at_seed; std::exchange(moved, false);) {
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
  const auto& body = *request.claims[claim].on_points();
  if (request.only_point && request.only_point->size() != body.ranges.size()) {
    refuse("{} takes a point of {} numbers", request.claims[claim].id, body.ranges.size());
  }
  return std::make_shared<PointTask>(request, claim, points_for(body, request));
}

}  // namespace fedq::claims
