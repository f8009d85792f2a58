#pragma once

#include <bit>
#include <cstdint>

namespace fedq {

/// The SFC64 generator. A (seed, stream) pair gives the same sequence with every compiler and standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0, std::uint64_t substream = 0)
      : a_(seed), b_(stream), c_(substream) {
    for (int i = 0; i < 24; ++i) bits();  // lets nearby seeds drift apart
  }

  std::uint64_t bits() {
    const std::uint64_t result = a_ + b_ + counter_++;
    a_ = b_ ^ (b_ >> 11);
    b_ = c_ * 9;
    c_ = std::rotl(c_, 24) + result;
    return result;
  }

  /// In (0, 1), symmetric about 1/2.
  double uniform() { return (static_cast<double>(static_cast<std::int64_t>(bits() >> 12)) + 0.5) * 0x1p-52; }

  /// A uniform point of [0, size), as its whole part and 64 bits of fraction.
  struct Point {
    std::uint64_t whole;
    std::uint64_t fraction;
  };
  Point point(std::uint64_t size) { return point(size, bits()); }
  /// The point that these bits decide.
  static Point point(std::uint64_t size, std::uint64_t bits) {
    return {static_cast<std::uint64_t>(static_cast<__uint128_t>(bits) * size >> 64), bits * size};
  }

  /// From 0 to size - 1, each exactly as likely.
  std::int64_t below(std::int64_t size) {
    const auto width = static_cast<std::uint64_t>(size);
    Point drawn = point(width);
    while (drawn.fraction < width && drawn.fraction < -width % width) drawn = point(width);
    return static_cast<std::int64_t>(drawn.whole);
  }

 private:
  std::uint64_t a_;
  std::uint64_t b_;
  std::uint64_t c_;
  std::uint64_t counter_ = 1;
};

}  // namespace fedq
