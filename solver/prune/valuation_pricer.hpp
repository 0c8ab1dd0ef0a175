// Pricing and pruning on complete valuations.
//
// Column generation, with a pass over every table for each round. Then the pool takes in every
// bundle that loses less than the gap, and is searched as a SetProblem. It costs a few passes, and
// then a search that is exponential in the gap.
#pragma once

#include "dp/bidders.hpp"
#include "model/set_problem.hpp"

namespace coalix::detail {

/// A value of some bidder's table is not valid.
struct InvalidBid : InvalidValue {
  InvalidBid(int who, Part where) : InvalidValue(where), bidder(who) {}
  int bidder;
};

/// What one pass over every table shows. It holds for any variant of the auction.
struct PassDuals {
  Prices prices;
  /// For each bidder: the most that she gains from some goods at these prices, and the least that
  /// a bundle of hers loses if it is not in the pool.
  std::vector<double> gains;
  std::vector<double> cutoffs;

  static auto fields(auto& self) { return std::tie(self.prices, self.gains, self.cutoffs); }
};

/// One variant of the auction, and what is known about it.
struct ValuationProblem {
  Valuations valuations;
  std::optional<int> absent;
  Incumbents incumbents;
  /// Those with the lowest total.
  PassDuals duals;

  [[nodiscard]] AuctionDuals auction_duals(const PassDuals& at) const;
  [[nodiscard]] Sum total() const { return auction_duals(duals).total(); }
  [[nodiscard]] double gap() const { return incumbents.gap_to(total()); }
};

/// Keeps a pool of the bundles that have looked good at some prices, for all variants to share.
class ValuationPricer {
 public:
  /// Reads each table's value for the empty bundle, and makes a first pass. Throws InvalidBid.
  ValuationPricer(std::span<const Source* const> tables, const std::vector<double>& reserves,
                  BackendOpener open, Work pass_cost, Context& context);

  [[nodiscard]] const std::vector<double>& empty_bids() const { return empty_bids_; }
  [[nodiscard]] const PassDuals& first_duals() const { return first_duals_; }
  [[nodiscard]] bool whole() const { return whole_; }

  /// Offers what the pool yields to greed.
  void offer_greedy(ValuationProblem& problem) const;

  /// Offers allocations until none is left that beats the incumbents. Throws OverBudget, and
  /// OutOfMemory if too many bundles survive.
  void prune(ValuationProblem& problem);

 private:
  /// Adds to the pool up to `capacity` bundles for each bidder, which lose at most her ceiling.
  PassDuals pass(std::span<const double> prices, std::span<const double> ceilings,
                 std::size_t capacity);

  [[nodiscard]] SetProblem pooled(const ValuationProblem& problem) const;
  [[nodiscard]] std::size_t first_capacity() const;
  std::vector<double> solve_pool(ValuationProblem& problem, bool exactly);
  void find_prices(ValuationProblem& problem);

  std::span<const Source* const> tables_;
  BackendOpener open_;
  Work pass_cost_;
  Context& context_;
  bool whole_ = true;
  std::vector<double> empty_bids_;
  /// For each bidder, ordered by bundle.
  std::vector<std::vector<Part>> pool_;
  PassDuals first_duals_;
};

}  // namespace coalix::detail
