// Random numbers that are the same to the bit on every device. They rest on integer arithmetic and
// on the operations that IEEE 754 rounds exactly (+, −, ×, ÷, √), never on a library's log or cos.
// Compile with contraction into fused multiply-adds off.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "model/cube.hpp"

namespace coalix::detail {

/// The natural logarithm of a positive normal number, to a few units in the last place.
COALIX_HOST_DEVICE inline double portable_log(double x) {
  // x = 2^k · m with m in [√½, √2), and log m = 2 atanh t for t = (m − 1) / (m + 1).
  constexpr std::int64_t kRootHalf = 0x3fe6a09e667f3bcd;
  const auto bits = std::bit_cast<std::int64_t>(x);
  const std::int64_t k = (bits - kRootHalf) >> 52;
  const auto m = std::bit_cast<double>(bits - k * (std::int64_t{1} << 52));
  const double t = (m - 1) / (m + 1);
  const double s = t * t;
  const double tail = 1. / 11 + s * (1. / 13 + s * (1. / 15 + s * (1. / 17 + s * (1. / 19))));
  const double series = 1 + s * (1. / 3 + s * (1. / 5 + s * (1. / 7 + s * (1. / 9 + s * tail))));
  return static_cast<double>(k) * std::numbers::ln2 + 2 * t * series;
}

/// sin(π/2 · x) for x in [−1, 1], by its Taylor series.
COALIX_HOST_DEVICE inline double portable_sin_quarter_turn(double x) {
  const double angle = std::numbers::pi / 2 * x;
  const double s = angle * angle;
  const auto term = [s](double factor, double rest) { return 1 - s * factor * rest; };
  const double tail =
      term(1. / 156, term(1. / 210, term(1. / 272, term(1. / 342, term(1. / 420, 1)))));
  return angle * term(1. / 6, term(1. / 20, term(1. / 42, term(1. / 72, term(1. / 110, tail)))));
}

/// Some draws for one purpose, such as one coalition's value. They depend on the key and the
/// counter alone. This is SplitMix64, started from a hash of the two.
class Draws {
 public:
  COALIX_HOST_DEVICE Draws(std::uint64_t key, std::uint64_t counter)
      : state_(scramble(key + kGolden * counter)) {}

  COALIX_HOST_DEVICE std::uint64_t bits() { return scramble(state_ += kGolden); }

  /// In (0, 1), never at either end.
  COALIX_HOST_DEVICE double uniform() {
    return std::bit_cast<double>(bits() >> 12 | 0x3ff0000000000000) - (1 - 0x1p-53);
  }

  /// From 0 to count - 1, for a small count.
  COALIX_HOST_DEVICE int below(int count) { return static_cast<int>(bits() % count); }

  /// With mean 1.
  COALIX_HOST_DEVICE double exponential() { return -portable_log(uniform()); }

  /// By the Box-Muller transform.
  COALIX_HOST_DEVICE double normal(double mean, double deviation) {
    const double radius = std::sqrt(2 * exponential());
    return mean + deviation * (radius * portable_sin_quarter_turn(2 * uniform() - 1));
  }

  /// Beta(½, ½).
  COALIX_HOST_DEVICE double arcsine() {
    const double sine = portable_sin_quarter_turn(uniform());
    return sine * sine;
  }

 private:
  static constexpr std::uint64_t kGolden = 0x9e3779b97f4a7c15;

  std::uint64_t state_;
};

}  // namespace coalix::detail
