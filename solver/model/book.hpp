#pragma once

#include <coalix/auction.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/source.hpp"

namespace coalix::detail {

/// Of goods, and of bidders.
constexpr int kMaxAuctionNames = 10'000'000;

/// What an Auction holds: either a list of bids, or a table for each bidder.
struct Book {
  std::vector<std::string> goods;
  std::vector<std::string> bidders;

  /// Goods and dummies are distinct and in increasing order. No value exceeds kLargestValue in
  /// size.
  std::vector<Bid> bids = {};
  Bids rule = Bids::exclusive;
  /// What the file calls each bid. Empty if their indices will do.
  std::vector<std::string> ids = {};
  /// Why the file does not say whose each bid is, if it does not. Payments are then refused.
  std::optional<std::string> unclear_bidders = {};

  /// Their agents are the goods.
  std::vector<std::shared_ptr<const Source>> tables = {};

  /// What to call Winner::bid.
  [[nodiscard]] std::string id(std::uint64_t bid) const {
    return ids.empty() ? std::to_string(bid) : ids[bid];
  }

  /// The way in and out of an Auction, for the library's own code.
  [[nodiscard]] Auction wrap() && { return Auction(std::make_shared<Book>(std::move(*this))); }
  static const Book& of(const Auction& auction) { return *auction.book_; }
};

/// Throws InputError for more goods or bidders than an auction may have.
void require_auction_size(std::int64_t count, std::string_view things);

/// "0", "1" and so on.
std::vector<std::string> numbered(std::size_t count);

}  // namespace coalix::detail
