// A list of bids as a SetProblem. Goods, dummies and XOR bidders are its rows.
#pragma once

#include <vector>

#include "auction/market.hpp"
#include "model/book.hpp"
#include "plan/planner.hpp"

namespace coalix::detail {

/// Later variants start from the prices that cleared the first.
class BidMarket final : public Market {
 public:
  BidMarket(const Book& book, double reserve, Planner& planner);

  void clear(const Variant& variant, MarketSolution& solution) override;
  std::vector<Total> gains_without(std::span<const int> bidders, const WinningBids& best,
                                   double reserve) override;
  void for_each_component(const WinningBids& best, const ComponentVisitor& visit) override;

 private:
  /// Some of another's bids. Its solutions have no bound and no prices.
  BidMarket(const BidMarket& whole, std::vector<std::size_t> bids, Planner& planner);

  const Book& book_;
  double reserve_;
  Planner& planner_;
  std::vector<std::size_t> bids_;
  const BidMarket* whole_ = nullptr;
  std::vector<double> prices_;
};

}  // namespace coalix::detail
