#pragma once

#include "auction/leaders.hpp"
#include "auction/quote.hpp"

namespace coalix::detail {

/// The most items, ties apart, that the search can hold.
constexpr int kMostSearchBits = 128;

/// Offers allocations until no other can clear the bar, and lowers `bound` on the way.
/// Throws OverBudget and Stopped.
void search_bids(const Packing& packing, const Quote& quote, Context& context, Leaders& leaders,
                 double& bound, const Translation& translate = std::identity());

}  // namespace coalix::detail
