#pragma once

#include <functional>
#include <string_view>

#include "verify/claim.hpp"

namespace coalix::detail {

/// Reads what `solve --json` wrote. Throws InputError, with a message that leaves the file's name
/// to the caller.
reference::Claim parse_result(std::string_view bytes, const std::function<void()>& poll = [] {});

/// The same for `auction --json`.
reference::AuctionClaim parse_auction_result(
    std::string_view bytes, const std::function<void()>& poll = [] {});

}  // namespace coalix::detail
