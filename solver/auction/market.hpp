// What bid lists and complete valuations have in common: all that payments need.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "auction/auction_terms.hpp"

namespace coalix::detail {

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
  /// A bid of a list that has to win.
  std::optional<std::uint64_t> forced = {};
  /// Ordered by bidder. Their values are positive.
  std::vector<Fallback> fallbacks = {};
  /// Bids to begin from, if they are an allocation.
  WinningBids start = {};

  /// It begins from the rest of an allocation.
  static Variant without(int bidder, WinningBids start) {
    std::erase_if(start, [&](const WinningBid& won) { return won.bidder == bidder; });
    return {.absent = bidder, .start = std::move(start)};
  }
};

/// What has been established for some variant. It stays true however the work ends.
struct MarketSolution {
  /// Distinct, and best first. If the work ended with none, there are none.
  std::vector<WinningBids> best;
  /// To maximise: on the bids and the reserves, if there are no fallbacks.
  double bound = kInfinity;
  /// One for each good, or none.
  std::vector<double> prices;
  /// If there is no allocation: goods that are linked to the cause.
  std::vector<int> stuck_goods;
};

class Market {
 public:
  using ComponentVisitor = std::function<void(Market&, const WinningBids&)>;
  using VariantMaker = std::function<Variant(std::size_t)>;

  explicit Market(const AuctionTerms& given) : terms(given) {}
  Market(const Market&) = delete;
  Market& operator=(const Market&) = delete;
  virtual ~Market() = default;

  /// Finds the best allocations, with whatever earlier calls have learnt. Throws Stopped, NoGpu and
  /// OutOfMemory.
  virtual void clear(const Variant& variant, MarketSolution& solution) = 0;

  /// The best allocation in each of so many variants, where there is one.
  virtual std::vector<std::optional<WinningBids>> best_under_each(std::size_t count,
                                                                  const VariantMaker& variant) {
    std::vector<std::optional<WinningBids>> bests(count);
    for (std::size_t k = 0; k < count; ++k) bests[k] = best_under(variant(k));
    return bests;
  }

  std::optional<WinningBids> best_under(const Variant& variant) {
    MarketSolution solution;
    clear(variant, solution);
    if (solution.best.empty()) return std::nullopt;
    return std::move(solution.best.front());
  }

  /// Calls visit(market, allocation) for parts that share no good, dummy, bidder or limit. Between
  /// them they hold all bids, and the winning bids of the best allocation.
  virtual void for_each_component(const WinningBids& best, const ComponentVisitor& visit) {
    visit(*this, best);
  }

  /// Its bids' indices, if it has a list.
  [[nodiscard]] virtual std::span<const std::size_t> listed() const { return {}; }

  const AuctionTerms& terms;
};

}  // namespace coalix::detail
