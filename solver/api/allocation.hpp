// Puts what a market has found into an AuctionResult.
#pragma once

#include <coalix/auction.hpp>
#include <span>
#include <string>

#include "auction/market.hpp"

namespace coalix::detail {

/// The result has its status. Throws std::logic_error for bids that cannot win together.
void report_allocations(const AuctionTerms& terms, const MarketSolution& solution,
                        bool lists_alternatives, AuctionResult& result);

/// From the goods that too little is offered of, or else those that are linked to the cause.
std::string explain_no_allocation(const AuctionTerms& terms, std::span<const int> scarce,
                                  std::span<const int> stuck);

}  // namespace coalix::detail
