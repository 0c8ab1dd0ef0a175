#pragma once

#include <cmath>
#include <limits>

namespace coalix::detail {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline double next_above(double x) { return std::nextafter(x, kInfinity); }

/// The least power of two above `x`, and no less than the least normal double.
inline double power_of_two_above(double x) {
  return x < 0x1p-1022 ? 0x1p-1022 : std::ldexp(1.0, std::ilogb(x) + 1);
}

}  // namespace coalix::detail
