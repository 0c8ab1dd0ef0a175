// VCG payments (Vickrey, 1961; Clarke, 1971; Groves, 1973), for one more solve a winner. Core
// payments by constraint generation (Day and Raghavan, 2007; Day and Cramton, 2012), for one more a
// group that turns out to matter. Shortfalls, for one more a losing bid.
#pragma once

#include <coalix/auction.hpp>
#include <vector>

#include "auction/market.hpp"
#include "base/context.hpp"

namespace coalix::detail {

struct Charges {
  /// One for each winner.
  std::vector<double> payments;
  double revenue = 0;
  /// The suppliers who cannot be done without. If there are any, there are no payments.
  std::vector<int> indispensable = {};
};

/// What is paid for the market's best allocation. Throws as Market::clear does.
Charges payments_for(Market& market, const WinningBids& best, Payments rule, Context& context);

/// Every other bid of a list, in order. Throws likewise.
std::vector<Loser> losers_beside(Market& market, const WinningBids& best);

}  // namespace coalix::detail
