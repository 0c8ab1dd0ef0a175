#pragma once

#include <coalix/auction.hpp>
#include <vector>

#include "auction/market.hpp"
#include "base/context.hpp"

namespace coalix::detail {

struct Bill {
  /// One for each award.
  std::vector<double> payments;
  double revenue = 0;
};

/// What is paid for the market's best sale. Throws as Market::clear does.
Bill payments_for(Market& market, const Sale& best, Payments rule, double reserve,
                  Context& context);

}  // namespace coalix::detail
