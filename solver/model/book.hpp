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

/// Of a good, and in a bid.
constexpr int kMostUnits = 1'000'000;

/// Calls visit(good, units) for each of a Bid's or a Winner's goods.
void for_each_good(const auto& bid, auto visit) {
  for (std::size_t k = 0; k < bid.goods.size(); ++k) {
    visit(bid.goods[k], bid.quantities.empty() ? 1 : bid.quantities[k]);
  }
}

/// Sorts a bid's goods, and drops its quantities if all are 1. Returns a good that it has twice.
std::optional<int> sort_goods(Bid& bid);

/// Sorts a bid's goods and dummies, and says what is wrong with it, if anything is.
std::optional<std::string> tidy_bid(Bid& bid, int goods);

/// When a bid may come, if bids come over time.
struct Arrival {
  double probability = 0;
  std::optional<int> period = {};
  /// In its file.
  std::optional<std::size_t> line = {};
};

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

  /// One for each good, or none if all are plain.
  std::vector<Good> stock = {};
  /// Whether it is a procurement, if its file says so. Or why the user must say that it is.
  std::optional<bool> procures = {};
  std::optional<std::string> sense_in_doubt = {};

  /// Their agents are the goods.
  std::vector<std::shared_ptr<const Source>> tables = {};

  /// For `sell`: one for each bid.
  std::vector<Arrival> arrivals = {};

  [[nodiscard]] int quantity(int good) const { return stock.empty() ? 1 : stock[good].quantity; }

  /// Given what the user has asked for. Throws InputError if that leaves a doubt, or is at odds
  /// with the file.
  [[nodiscard]] bool is_procurement(bool procure) const;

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
