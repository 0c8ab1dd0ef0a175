#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <coalix/layouts/mask.hpp>
#include <tuple>
#include <vector>

#include "base/sum.hpp"
#include "model/source.hpp"

namespace coalix::detail {

/// A price for each agent. Every partition has the same total price, so subtracting prices from
/// values changes no ranking.
struct Prices {
  std::array<double, kMaskBits> of_agent{};

  static auto fields(auto& self) { return std::tie(self.of_agent); }

  static Prices from(std::span<const double> first) {
    Prices prices;
    std::ranges::copy(first, prices.of_agent.begin());
    return prices;
  }

  /// Kernels get only prices that lie on a grid on which this sum is exact in any order.
  [[nodiscard]] COALIX_HOST_DEVICE double of(Mask coalition) const {
    double sum = 0;
    for (; coalition != 0; coalition &= coalition - 1) sum += of_agent[lowest_agent(coalition)];
    return sum;
  }

  /// Writes the price of each subset of `agents`, in order.
  void of_subsets(Mask agents, double* sums) const {
    sums[0] = 0;
    for (std::size_t count = 1; agents != 0; agents &= agents - 1, count *= 2) {
      const double price = of_agent[lowest_agent(agents)];
      for (std::size_t i = 0; i < count; ++i) sums[count + i] = sums[i] + price;
    }
  }

  [[nodiscard]] double magnitude() const {
    double sum = 0;
    for (const double price : of_agent) sum += std::abs(price);
    return sum;
  }
};

/// The spacing of a grid on which every sum of these prices is exact, with a bit to spare.
inline double exact_grid(const Prices& prices) {
  return power_of_two_above(prices.magnitude()) * 0x1p-52;
}

/// The nearest prices on their own grid. Any that is NaN or beyond all reason becomes 0.
inline Prices on_grid(Prices prices) {
  for (double& price : prices.of_agent) {
    if (!(std::abs(price) <= kLargestValue)) price = 0;
  }
  const double grid = exact_grid(prices);
  for (double& price : prices.of_agent) price = std::round(price / grid) * grid;
  return prices;
}

/// Raises every price by `share`, and by enough more to cover two roundings in the share and the
/// one in the addition.
inline Prices raised(Prices prices, double share, int agents) {
  const double raise = next_above(next_above(next_above(share)));
  for (int i = 0; i < agents; ++i) prices.of_agent[i] = next_above(prices.of_agent[i] + raise);
  return prices;
}

/// No less than the sum of any prices.
inline double total_above(const Prices& prices) {
  Sum total;
  for (const double price : prices.of_agent) total += price;
  return next_above(total.rounded());
}

/// Adds up prices a byte of the mask at a time.
class PriceTable {
 public:
  PriceTable(const Prices& prices, int agents) : sums_((agents + 7) / 8) {
    for (std::size_t byte = 0; byte < sums_.size(); ++byte) {
      prices.of_subsets(Mask{0xFF} << 8 * byte, sums_[byte].data());
    }
  }

  [[nodiscard]] double of(Mask coalition) const {
    double sum = 0;
    for (const auto& of_byte : sums_) {
      sum += of_byte[coalition & 0xFF];
      coalition >>= 8;
    }
    return sum;
  }

 private:
  std::vector<std::array<double, 256>> sums_;
};

}  // namespace coalix::detail
