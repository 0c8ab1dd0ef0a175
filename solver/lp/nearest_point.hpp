// A quadratic program, by the dual method of Goldfarb and Idnani (1983). A half-space that becomes
// active, or stops being so, costs the square of the number that are.
#pragma once

#include <span>
#include <vector>

#include "base/context.hpp"

namespace coalix::detail {

/// The points for which `sign` times the sum of some coordinates is at least `least`.
struct HalfSpace {
  std::vector<int> coordinates;
  double sign = 1;
  double least = 0;
};

struct Metric {
  /// Each squared coordinate is divided by one, which is above 0 and at most 1.
  std::vector<double> weights;
  /// If there are any: for each coordinate, the number of its block. Each block adds up to 0.
  std::vector<int> blocks = {};
};

/// The point nearest to the origin that misses no half-space by more than `tolerance` and its own
/// rounding. They must have a point in common, or nearly so.
std::vector<double> nearest_point(const Metric& metric, std::span<const HalfSpace> spaces,
                                  double tolerance, Context& context);

}  // namespace coalix::detail
