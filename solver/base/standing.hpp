// How near a solve is to its proof.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/sum.hpp"

namespace coalix::detail {

/// The gap that users ask for and are told. It is infinite if only the value is 0.
inline double relative_gap(double value, double bound) {
  return value == bound ? 0 : std::abs(bound - value) / std::abs(value);
}

/// The value of a problem's best solution so far, and a bound. Both are to maximise, and infinite
/// while they are unknown.
struct Standing {
  Sum value = Sum(-kInfinity);
  Sum bound = Sum(kInfinity);

  static Standing proved(Sum optimum) { return {optimum, optimum}; }

  /// With what else is known of the same problem.
  [[nodiscard]] Standing best_with(const Standing& other) const {
    const Sum best = std::max(value, other.value);
    return {best, std::max(best, std::min(bound, other.bound))};
  }

  /// Of two independent problems together.
  friend Standing operator+(Standing a, const Standing& b) {
    return {a.value += b.value, a.bound += b.bound};
  }

  /// Whether a solve that may leave this gap should stop. With a proof it is left to end by itself.
  [[nodiscard]] bool stops_at(double gap) const {
    const double left = relative_gap(value.rounded(), bound.rounded());
    return left > 0 && left <= gap && left < kInfinity;
  }
};

}  // namespace coalix::detail
