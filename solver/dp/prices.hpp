#pragma once

#include <array>
#include <cmath>
#include <coalix/layouts/mask.hpp>

#include "model/cube.hpp"

namespace coalix::detail {

/// A price for each agent. Every partition has the same total price, so subtracting prices from
/// values changes no ranking.
struct Prices {
  std::array<double, kMaskBits> of_agent{};

  /// Kernels get only prices that lie on a grid on which this sum is exact in any order.
  [[nodiscard]] COALIX_HOST_DEVICE double of(Mask coalition) const {
    double sum = 0;
    for (; coalition != 0; coalition &= coalition - 1) sum += of_agent[lowest_agent(coalition)];
    return sum;
  }

  [[nodiscard]] double magnitude() const {
    double sum = 0;
    for (const double price : of_agent) sum += std::abs(price);
    return sum;
  }
};

/// The least power of two above `x`, and no less than the least normal double.
inline double power_of_two_above(double x) {
  return x < 0x1p-1022 ? 0x1p-1022 : std::ldexp(1.0, std::ilogb(x) + 1);
}

/// The spacing of a grid on which every sum of these prices is exact, with a bit to spare.
inline double exact_grid(const Prices& prices) {
  return power_of_two_above(prices.magnitude() * 0x1p-52);
}

}  // namespace coalix::detail
