#pragma once

#include <span>
#include <vector>

#include "auction/market.hpp"
#include "model/book.hpp"
#include "model/set_problem.hpp"

namespace coalix::detail {

/// A bid's id is its index in the book. Any higher id stands for no bid.
struct BidProblem : SetProblem {
  /// For a single optimum, bids that do not beat the reserve are left out.
  BidProblem(const Book& book, std::span<const std::size_t> bids, double reserve,
             const Variant& variant);

  /// The goods that are in some bid, in increasing order. They are the first rows.
  std::vector<int> goods;
};

inline WinningBid winning_bid(const Book& book, std::size_t index) {
  const Bid& bid = book.bids[index];
  return {bid.bidder, index, bid.value, static_cast<int>(bid.goods.size()),
          static_cast<int>(bid.dummies.size())};
}

}  // namespace coalix::detail
