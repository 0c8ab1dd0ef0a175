#pragma once

#include <map>
#include <optional>
#include <string>

#include "verify/checked_allocation.hpp"

namespace coalix::reference {

/// By winning bidder: what she pays less than she bid, or is paid more.
using Discounts = std::map<int, Wide>;

/// Checks that each bidder pays from the reserve of her goods to her bids, and that the revenue is
/// the sum. Nothing if there are no payments. Throws Refuted.
std::optional<Discounts> discounts_in(const CheckedAuction& auction, const AuctionClaim& claim,
                                      const CheckedAllocation& allocation);

/// Checks the discounts for an optimal allocation by this rule, and says what that proves. Throws
/// Refuted and PastLimits.
std::string check_rule(const CheckedAuction& auction, const CheckedAllocation& allocation,
                       const Discounts& discounts, Payments rule);

/// The same for a result that names a rule and has no payments, and for the losers.
std::string check_no_payments(const CheckedAuction& auction, const CheckedAllocation& allocation);
std::string check_shortfalls(const CheckedAuction& auction, const CheckedAllocation& allocation,
                             const Registry& registry, std::span<const ClaimedLoser> losers);

}  // namespace coalix::reference
