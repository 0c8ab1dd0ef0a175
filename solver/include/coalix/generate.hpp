#pragma once

#include <coalix/api.hpp>
#include <coalix/auction.hpp>
#include <coalix/game.hpp>
#include <cstdint>
#include <string_view>
#include <vector>

namespace coalix {

/// A seeded random game. It is never stored: values are computed on the device that needs them,
/// and are the same to the bit on every device and in every release.
/// Throws InputError for an unknown name, or a number of agents outside 0 to 62.
COALIX_API Game generate(std::string_view name, int agents, std::uint64_t seed = 1);

/// The names that `generate` knows.
COALIX_API std::vector<std::string_view> generator_names();

/// A seeded random auction, with the same promise: "bundles" has one bid for each bidder, "xor"
/// several of which she can win one, and "synergies" complete valuations that are never stored.
/// "spectrum" has bands of several lots, and "freight" is a procurement with OR bids.
/// Throws InputError for an unknown name or a size out of range.
COALIX_API Auction generate_auction(std::string_view name, int goods, int bidders,
                                    std::uint64_t seed = 1);

}  // namespace coalix
