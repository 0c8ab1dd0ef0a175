// Prices for the items of an auction, from the linear program in which bids may win in part.
#pragma once

#include <span>
#include <vector>

#include "auction/packing.hpp"
#include "base/context.hpp"

namespace coalix::detail {

/// Prices at which no row has a negative loss. Any sum of them is exact.
struct Quote {
  std::vector<double> prices;
  Sum total = {};
  /// An allocation that follows the linear program as far as it can.
  Choice rounded = {};

  [[nodiscard]] double loss(const Row& row) const {
    double price = 0;
    for (const int item : row.members) price += prices[item];
    return price - row.value;
  }
};

/// It is for few goods, among any number of bids and ties. `guess` has prices for some first items,
/// and changes only the speed.
Quote quote_prices(const Packing& packing, std::span<const double> guess, Context& context);

}  // namespace coalix::detail
