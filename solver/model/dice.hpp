#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "model/cube.hpp"

namespace coalix::detail {

/// The random choices of a heuristic. Unlike the standard library's, they are the same everywhere.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : counter_(scramble(seed)) {}

  std::uint64_t bits() { return scramble(++counter_); }

  /// From 0 to count − 1.
  int below(int count) { return static_cast<int>((bits() >> 32) * count >> 32); }

  /// In (0, 1].
  double uniform() { return static_cast<double>((bits() >> 11) + 1) * 0x1p-53; }

  /// Between two positive numbers, with each order of magnitude as likely.
  double between(double low, double high) { return low * std::pow(high / low, uniform()); }

  /// The numbers below `count`, shuffled.
  std::vector<int> order(int count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    for (int i = 1; i < count; ++i) std::swap(numbers[i], numbers[below(i + 1)]);
    return numbers;
  }

 private:
  std::uint64_t counter_;
};

}  // namespace coalix::detail
