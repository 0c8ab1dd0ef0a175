#pragma once

#include <cstddef>
#include <vector>

#include "auction/bid_rows.hpp"
#include "auction/market.hpp"
#include "auction/venue.hpp"

namespace coalix::detail {

/// A list of bids. Later terms start from the prices that cleared the first.
class BidMarket final : public Market {
 public:
  BidMarket(const Book& book, Venue& venue);

  void clear(const Terms& terms, Clearing& clearing) override;
  void for_each_part(const Sale& best, const PartVisitor& visit) override;

 private:
  /// Some of another's bids. Its clearings have no bound and no prices.
  BidMarket(const BidMarket& whole, std::vector<std::size_t> bids);

  [[nodiscard]] std::vector<double> guess_for(const Lot& lot, const BidRows& rows) const;
  [[nodiscard]] std::vector<Sale> sales(const BidRows& rows, std::span<Standing> standings,
                                        std::size_t top) const;
  void appraise(const BidRows& rows, std::span<const Standing> standings, Clearing& clearing);

  const Book& book_;
  Venue& venue_;
  double reserve_;
  std::vector<std::size_t> bids_;
  const BidMarket* whole_ = nullptr;
  std::vector<double> prices_;
};

}  // namespace coalix::detail
