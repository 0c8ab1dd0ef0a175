// A quadratic program, by the dual method of Goldfarb and Idnani (1983). Each half-space that
// becomes active costs the square of the dimensions.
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

/// The point nearest to the origin that misses no half-space by more than `tolerance`. They must
/// have a point in common, or nearly so. Each squared coordinate is divided by its weight, which is
/// above 0 and at most 1.
std::vector<double> nearest_point(std::span<const double> weights,
                                  std::span<const HalfSpace> spaces, double tolerance,
                                  Context& context);

}  // namespace coalix::detail
