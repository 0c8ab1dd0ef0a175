// Small auctions, and their answers by brute force.
#pragma once

#include <coalix/coalix.hpp>
#include <cstdint>
#include <vector>

namespace coalix::test {

struct BidList {
  int goods = 0;
  int bidders = 0;
  std::vector<Bid> bids = {};
  Bids rule = Bids::exclusive;
  double reserve = 0;
  /// One for each good, or none.
  std::vector<Good> stock = {};

  [[nodiscard]] Auction auction() const {
    const Auction plain = Auction::from_bids(goods, bids, rule);
    return stock.empty() ? plain : plain.with_goods(stock);
  }
};

/// A few bids with duplicates, dummies and empty bundles. The seed also picks the kind of value.
BidList random_bids(std::uint64_t seed, int most_goods, int most_bids);

/// The same with any mix of units, reserves and rules, which it puts into the options.
BidList random_market(std::uint64_t seed, AuctionOptions& options);

/// Tables as the list of their bids.
BidList bids_of_tables(const std::vector<double>& tables, int goods, double reserve);

/// Checks the result against every allocation: its value, the runners-up, the payments and the
/// shortfalls.
void check_by_brute_force(const BidList& list, const AuctionOptions& options,
                          const AuctionResult& result);

}  // namespace coalix::test
