#pragma once

#include <vector>

#include "auction/auction_terms.hpp"

namespace coalix::detail {

/// Where a rival allocation differs from the best in ways that share no good, dummy or bidder, each
/// of those alone makes an allocation too (Bünz, Seuken and Lubin, 2015). Returns them all.
std::vector<WinningBids> split_rival(const WinningBids& rival, const WinningBids& best,
                                     const AuctionTerms& terms);

}  // namespace coalix::detail
