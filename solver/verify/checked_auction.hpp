// The auction under check, and what can be found out about it without trusting a result.
#pragma once

#include <optional>
#include <span>

#include "model/book.hpp"
#include "verify/checked_game.hpp"
#include "verify/verify_auction.hpp"

namespace coalix::reference {

/// A procurement is checked with its values negated, so that more is always better.
struct CheckedAuction {
  const detail::Book& book;
  const AuctionCheckOptions& options;
  bool procures = false;

  [[nodiscard]] int sign() const { return procures ? -1 : 1; }
  [[nodiscard]] bool allows_surplus() const { return procures && !options.exact_demand; }
  [[nodiscard]] double reserve(int good) const {
    return book.stock.empty() ? options.reserve
                              : book.stock[good].reserve.value_or(options.reserve);
  }
  [[nodiscard]] bool must_buy(int good) const { return procures && reserve(good) == 0; }
  [[nodiscard]] Wide reserve_of(const Bid& bid) const;
  [[nodiscard]] bool has_whole_bids() const;

  [[nodiscard]] int goods() const { return static_cast<int>(book.goods.size()); }

  /// How far double rounding may move a sum over this many winners and the unsold goods.
  [[nodiscard]] Wide rounding(Wide magnitude, std::size_t winners) const;

  /// Passes on a value from a bidder's table. Throws InputError for NaN and +infinity.
  [[nodiscard]] double checked(std::size_t bidder, Mask bundle, double value) const;
};

/// The claimed prices, each kept within what its good allows, plus the best surplus of each bidder,
/// or of each OR bid. Nothing if there are too many values to read.
std::optional<UpperBound> bound_by_prices(const CheckedAuction& auction,
                                          std::span<const double> claimed);

/// A deduction that keeps a bidder out.
constexpr Wide kAbsent = -kNever;

/// A change to the auction, for its payments or shortfalls.
struct Twist {
  /// If there are any, each bidder who wins brings so much less.
  std::span<const Wide> deductions = {};
  /// A bid that has to win.
  const Bid* forced = nullptr;
};

/// The optimum, by a table of the most that each set of goods or vector of units can bring. It is
/// kNever if there is no allocation, and nothing if that would take more than `most_steps`.
std::optional<UpperBound> solve_again(const CheckedAuction& auction, double most_steps,
                                      const Twist& twist = {});

/// The same for a list, under any rules. A step takes far longer.
std::optional<Wide> solve_by_vectors(const CheckedAuction& auction, double most_steps,
                                     const Twist& twist);

}  // namespace coalix::reference
