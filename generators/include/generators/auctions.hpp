#pragma once

#include <array>
#include <string_view>

namespace coalix::detail {

/// The names that `generate_auction` knows. Their places take part in seeding.
constexpr std::array<std::string_view, 3> kAuctionGenerators{"bundles", "xor", "synergies"};

}  // namespace coalix::detail
