#pragma once

#include <coalix/sell.hpp>

namespace coalix::detail {

/// As `sell`, for bids that each have an arrival, and goods that may have names.
SellResult sell_requests(const Auction& requests, const SellOptions& options);

}  // namespace coalix::detail
