#pragma once

#include <vector>

#include "auction/market.hpp"
#include "plan/planner.hpp"

namespace coalix::detail {

/// A list of bids. Later variants start from the prices that cleared the first.
class BidMarket final : public Market {
 public:
  BidMarket(const AuctionTerms& given, Planner& planner);

  void clear(const Variant& variant, MarketSolution& solution) override;
  std::vector<std::optional<WinningBids>> best_under_each(std::size_t count,
                                                          const VariantMaker& variant) override;
  void for_each_component(const WinningBids& best, const ComponentVisitor& visit) override;
  [[nodiscard]] std::span<const std::size_t> listed() const override { return bids_; }

 private:
  /// Some of another's bids. Its solutions have no bound and no prices.
  BidMarket(const BidMarket& whole, std::vector<std::size_t> bids, Planner& planner);

  /// What the reserves of all other goods come to, to maximise.
  [[nodiscard]] Sum reserves_beside(std::span<const int> goods) const;

  /// Every other good's price is its reserve.
  void keep_prices(std::span<const int> goods, std::span<const double> prices);

  Planner& planner_;
  std::vector<std::size_t> bids_;
  const BidMarket* whole_ = nullptr;
  /// To maximise.
  std::vector<double> prices_;
};

}  // namespace coalix::detail
