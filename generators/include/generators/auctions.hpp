#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "model/book.hpp"

namespace coalix::detail {

/// The names that `generate_auction` knows. Their places take part in seeding.
constexpr std::array<std::string_view, 5> kAuctionGenerators{"bundles", "xor", "synergies",
                                                             "spectrum", "freight"};

/// These add the bids, and whatever else a book of so many goods and bidders needs.
void make_spectrum_sale(std::uint64_t key, Book& book);
void make_freight_tender(std::uint64_t key, Book& book);

}  // namespace coalix::detail
