#include <fmt/format.h>

#include <set>

#include "fedq/number/error.hpp"
#include "fedq/sampling/random.hpp"
#include "trial.hpp"

namespace fedq::claims {
namespace {

/// Every combination of the `values` of each range.
void add_product(const std::vector<Range>& ranges, std::invocable<const Range&> auto values, std::set<Point>& points) {
  std::vector<Point> partial(1);
  for (const Range& range : ranges) {
    for (const Point& start : std::exchange(partial, {})) {
      for (const Count value : values(range)) partial.emplace_back(start).push_back(std::min(value, range.most));
    }
  }
  points.insert(partial.begin(), partial.end());
}

std::vector<Point> points_for(const OnPoints& body, const Docket& docket) {
  if (docket.only_point) return {*docket.only_point};
  if (body.only_at_seed) return {{static_cast<Count>(docket.seed)}};
  std::set<Point> points(body.examples.begin(), body.examples.end());
  add_product(body.ranges, [](const Range& range) { return std::array{range.least, range.most}; }, points);
  add_product(
      body.ranges, [](const Range& range) { return std::array{range.least, range.least + 1, range.least + 2}; },
      points);
  Random random(docket.seed);
  for (int i = 0; i < (docket.effort == Effort::full ? 4000 : 200); ++i) {
    Point point;
    for (const Range& range : body.ranges) {  // every order of magnitude is about as likely
      const auto size = static_cast<std::uint64_t>(range.most - range.least);
      const Count shift = i % 2 == 0 ? 0 : random.below(std::max<Count>(1, std::bit_width(size)));
      point.push_back(range.least + random.below(static_cast<Count>(size >> shift) + 1));
    }
    points.insert(point);
  }
  return {points.begin(), points.end()};
}

class PointTrial final : public Trial {
 public:
  PointTrial(const Docket& docket, int claim, std::vector<Point> points)
      : docket_(docket), body_(std::get<OnPoints>(docket.claims[claim].body)), points_(std::move(points)) {
    name = body_.only_at_seed ? "experiment" : "arithmetic";
    counts_points = true;
    judged = {claim};
  }

  [[nodiscard]] Count pieces() const override { return 1; }

  [[nodiscard]] std::vector<Tally> run(Count /*piece*/) const override {
    Tally tally;
    for (Count i = 0; i < std::ssize(points_); ++i) tally.add(evaluate(body_, points_[i]), std::nullopt, false, i, 0);
    if (auto& tightest = tally.tightest) tightest->where = where(points_[tightest->path], tightest->where);
    return {tally};
  }

  [[nodiscard]] Terms terms(const Claim& /*claim*/) const override { return {}; }

  [[nodiscard]] Witness counterexample(const Claim& claim, const Tally& tally) const override {
    Point point = points_[tally.failing_path];
    walk(point, [&](const Point& next) { return next < point && evaluate(body_, next).failure; });
    const auto failure = evaluate(body_, point).failure.value();
    return {.what = fmt::format("{} at {}", failure.text, where(point, describe(failure.place))),
            .command = command(claim, point)};
  }

  [[nodiscard]] Witness witness(const Claim& claim, const Tightest& tightest) const override {
    return {.what = fmt::format("ratio {:.6g} at {}", tightest.ratio, tightest.where),
            .command = command(claim, points_[tightest.path])};
  }

  [[nodiscard]] std::unique_ptr<Trial> climb(int claim, const Tightest& from) const override {
    Point point = points_[from.path];
    double best = from.ratio;
    walk(point, [&](const Point& next) {
      const auto tightest = evaluate(body_, next).tightest;
      return tightest && tightest->ratio > best && std::exchange(best, tightest->ratio) < best;
    });
    return std::make_unique<PointTrial>(docket_, claim, std::vector<Point>{point});
  }

 private:
  /// Moves one coordinate at a time, by ever smaller strides, for as long as a move is accepted.
  void walk(Point& point, std::predicate<const Point&> auto accept) const {
    for (bool moved = !body_.only_at_seed; std::exchange(moved, false);) {
      for (std::size_t i = 0; i < point.size(); ++i) {
        const Range& range = body_.ranges[i];
        for (Count stride = range.most - range.least; stride > 0; stride /= 2) {
          for (const Count move : {-stride, stride}) {
            Point next = point;
            next[i] = std::clamp(point[i] + move, range.least, range.most);
            if (next == point || !accept(next)) continue;
            point = next;
            moved = true;
          }
        }
      }
    }
  }

  [[nodiscard]] std::string text_of(const Point& point) const {
    std::vector<std::string> values;
    values.reserve(point.size());
    for (std::size_t i = 0; i < point.size(); ++i)
      values.push_back(fmt::format("{}={}", body_.ranges[i].name, point[i]));
    return fmt::format("{}", fmt::join(values, ","));
  }

  [[nodiscard]] std::string where(const Point& point, const std::string& part) const {
    return text_of(point) + (part.empty() ? "" : ", " + part);
  }

  [[nodiscard]] std::string command(const Claim& claim, const Point& point) const {
    return fmt::format("fedq check {} --at {}", claim.id, text_of(point));
  }

  const Docket& docket_;
  const OnPoints& body_;
  std::vector<Point> points_;
};

}  // namespace

std::unique_ptr<Trial> point_trial(const Docket& docket, int claim) {
  const auto& body = std::get<OnPoints>(docket.claims[claim].body);
  if (docket.only_point && docket.only_point->size() != body.ranges.size()) {
    refuse("{} takes a point of {} numbers", docket.claims[claim].id, body.ranges.size());
  }
  return std::make_unique<PointTrial>(docket, claim, points_for(body, docket));
}

}  // namespace fedq::claims
