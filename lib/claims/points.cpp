#include "points.hpp"

#include <fmt/ranges.h>

#include <set>

#include "fedq/core/error.hpp"

namespace fedq::claims {
namespace {

constexpr double small_box = 5000;  // points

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

double size_of_box(const OnPoints& body) {
  double size = 1;
  for (const Range& range : body.ranges) size *= static_cast<double>(Wide{range.most} - range.least + 1);
  return size;
}

std::vector<Wide> every_value(const Range& range) {
  std::vector<Wide> values;
  for (Wide value = range.least; value <= range.most; ++value) values.push_back(value);
  return values;
}

/// Empty for a point of the box.
std::string how_outside(const OnPoints& body, const Point& point) {
  std::vector<std::string> ranges;
  for (std::size_t i = 0; i < point.size(); ++i) {
    const Range& range = body.ranges[i];
    if (point[i] != clamped(point[i], range))
      ranges.push_back(fmt::format("{} from {} to {}", range.name, range.least, range.most));
  }
  return ranges.empty()
             ? ""
             : fmt::format("{} is outside the stated range, {}", describe(body, point), fmt::join(ranges, " and "));
}

Point checked_point(const Claim& claim, const Point& point) {
  const OnPoints& body = *claim.on_points();
  if (point.size() != body.ranges.size()) refuse("{} takes a point of {} numbers", claim.id, body.ranges.size());
  for (std::size_t i = 0; i < point.size(); ++i) {
    const Range& range = body.ranges[i];
    const Count least = std::min(range.least, range.computable.least);
    const Count most = std::max(range.most, range.computable.most);
    if (point[i] >= least && point[i] <= most) continue;
    refuse("{}; {} can be computed only for {} from {} to {}, and past that is undefined or too costly",
           how_outside(body, point), claim.id, range.name, least, most);
  }
  return point;
}

}  // namespace

Coverage coverage_of(const OnPoints& body, const std::vector<Point>& points) {
  const Count inside =
      std::ranges::count_if(points, [&](const Point& point) { return how_outside(body, point).empty(); });
  return {inside, size_of_box(body), inside == 0 ? how_outside(body, points.front()) : ""};
}

std::vector<Point> points_for(const Claim& claim, const CheckRequest& request) {
  const OnPoints& body = *claim.on_points();
  if (request.only_point) return {checked_point(claim, *request.only_point)};
  if (body.only_at_seed) return {{static_cast<Count>(request.seed)}};
  std::set<Point> points(body.examples.begin(), body.examples.end());
  if (size_of_box(body) <= (request.effort == Effort::full ? 4 : 1) * small_box) {
    add_product(body.ranges, every_value, points);
    return {points.begin(), points.end()};
  }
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

}  // namespace fedq::claims
