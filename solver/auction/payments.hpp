#pragma once

#include <coalix/auction.hpp>
#include <vector>

#include "auction/market.hpp"
#include "dp/monitor.hpp"

namespace coalix::detail {

/// What is paid for each award of the market's best sale. Throws as Market::clear does.
std::vector<double> payments_for(Market& market, const Sale& best, Payments rule, double reserve,
                                 Monitor& monitor);

}  // namespace coalix::detail
