// What bid lists and complete valuations have in common: all that payments need.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/decimal.hpp"
#include "model/source.hpp"

namespace coalix::detail {

/// A winning bid.
struct WinningBid {
  int bidder = 0;
  /// As Winner::bid.
  std::uint64_t bid = 0;
  double value = 0;
  int goods = 0;
  int dummies = 0;

  /// What it brings beyond the reserve.
  [[nodiscard]] Total gain(double reserve) const { return Total(value).add(reserve, -goods); }
};

/// Bids that can win together, ordered by bidder and then by bid.
using WinningBids = std::vector<WinningBid>;

inline Total gain_of(const WinningBids& allocation, double reserve) {
  Total sum;
  for (const WinningBid& winner : allocation) sum += winner.gain(reserve);
  return sum;
}

/// What a bidder keeps if she wins nothing.
struct Fallback {
  int bidder = 0;
  double value = 0;
};

/// The auction itself, or one of the variants that set its payments.
struct Variant {
  std::size_t top = 1;
  /// A bidder who is left out.
  std::optional<int> absent = {};
  /// Ordered by bidder. Their values are positive.
  std::vector<Fallback> fallbacks = {};
  /// An allocation to begin from.
  WinningBids start = {};

  /// It begins from the rest of an allocation.
  static Variant without(int bidder, WinningBids start) {
    std::erase_if(start, [&](const WinningBid& won) { return won.bidder == bidder; });
    return {.absent = bidder, .start = std::move(start)};
  }
};

/// What has been established for some variant. It stays true however the work ends.
struct MarketSolution {
  /// Distinct, and best first.
  std::vector<WinningBids> best;
  /// On the bids and the reserve for unsold goods, if there are no fallbacks.
  double bound = kInfinity;
  /// One for each good, or none.
  std::vector<double> prices;
};

class Market {
 public:
  using ComponentVisitor = std::function<void(Market&, const WinningBids&)>;

  Market() = default;
  Market(const Market&) = delete;
  Market& operator=(const Market&) = delete;
  virtual ~Market() = default;

  /// Finds the best allocations, with whatever earlier calls have learnt. Throws Stopped, NoGpu and
  /// OutOfMemory.
  virtual void clear(const Variant& variant, MarketSolution& solution) = 0;

  WinningBids best_under(const Variant& variant) {
    MarketSolution solution;
    clear(variant, solution);
    return std::move(solution.best.front());
  }

  /// What the best allocation gains without each of these bidders. They have bids in `best`.
  virtual std::vector<Total> gains_without(std::span<const int> bidders, const WinningBids& best,
                                           double reserve) {
    std::vector<Total> gains;
    for (const int bidder : bidders) {
      gains.push_back(gain_of(best_under(Variant::without(bidder, best)), reserve));
    }
    return gains;
  }

  /// Calls visit(market, allocation) for parts that share no good, dummy or bidder, and that
  /// between them hold the winning bids of the best allocation.
  virtual void for_each_component(const WinningBids& best, const ComponentVisitor& visit) {
    visit(*this, best);
  }
};

}  // namespace coalix::detail
