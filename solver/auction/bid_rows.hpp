// From bids to a list of coalitions.
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "auction/market.hpp"
#include "lists/component.hpp"
#include "model/book.hpp"

namespace coalix::detail {

/// The line of a row that is no bid. A bid's line is its index in the book.
constexpr std::size_t kNoBid = std::numeric_limits<std::size_t>::max();

/// Items that share no bid with any others.
struct Lot {
  /// Rows for the same items lie together, the best first.
  Rows all;
  /// The best of each such run, as a Packing takes them. Their lines are their places in `all`.
  Component distinct;
};

struct BidRows {
  /// The goods that are in some bid, in increasing order. They are the first items.
  std::vector<int> goods;
  /// The smallest first.
  std::vector<Lot> lots;
};

/// For a single optimum, bids that do not beat the reserve are left out.
BidRows rows_of(const Book& book, std::span<const std::size_t> bids, double reserve,
                const Terms& terms);

inline Award award_of(const Book& book, std::size_t index) {
  const Bid& bid = book.bids[index];
  return {bid.bidder, index, bid.value, static_cast<int>(bid.goods.size()),
          static_cast<int>(bid.dummies.size())};
}

}  // namespace coalix::detail
