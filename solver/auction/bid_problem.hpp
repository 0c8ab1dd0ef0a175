// A list of bids as a SetProblem. Goods, dummies, XOR bidders and limits are its rows.
//
// Beside the bids it has two kinds of column. A bidder's idle column excludes all her bids: it
// earns her fallback, and counts the OR bidders who do not win. A purchase buys units elsewhere,
// for a procurement that may have a surplus.
#pragma once

#include <span>
#include <vector>

#include "auction/market.hpp"
#include "model/set_problem.hpp"

namespace coalix::detail {

/// A bid's id is its index in the book. Any higher id stands for no bid.
class BidProblem : public SetProblem {
 public:
  /// For a single optimum, bids that do not beat the reserve are left out.
  BidProblem(const AuctionTerms& terms, std::span<const std::size_t> bids, const Variant& variant);

  /// The ids of the solution that has these bids, in rising order. None if there is no such.
  [[nodiscard]] std::vector<std::uint64_t> ids_of(const WinningBids& bids) const;

  /// The goods that have rows, in increasing order. Those are the first.
  std::vector<int> goods;

 private:
  class Builder;

  struct Purchase {
    std::uint64_t id;
    int good;
    int units;
  };

  const AuctionTerms& terms_;
  std::vector<int> idlers_;
  /// For each good, in rising order, and then those that mark whether any is taken.
  std::vector<Purchase> purchases_;
};

}  // namespace coalix::detail
