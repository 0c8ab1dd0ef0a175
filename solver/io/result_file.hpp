#pragma once

#include <string_view>

#include "reference/claim.hpp"

namespace coalix::detail {

/// Reads what `solve --json` wrote. Throws InputError, with a message that leaves the file's name
/// to the caller.
reference::Claim parse_result(std::string_view bytes);

/// The same for `auction --json`.
reference::AuctionClaim parse_auction_result(std::string_view bytes);

}  // namespace coalix::detail
