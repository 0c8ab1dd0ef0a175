// An auction's goods and rules: what may win together, and what that is worth.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/decimal.hpp"
#include "model/book.hpp"
#include "model/rules.hpp"

namespace coalix::detail {

struct WinningBid {
  int bidder = 0;
  /// As Winner::bid.
  std::uint64_t bid = 0;
  /// As it was given.
  double value = 0;
};

/// Bids that can win together, ordered by bidder and then by bid.
using WinningBids = std::vector<WinningBid>;

class AuctionTerms {
 public:
  /// Throws InputError for options that are not valid. The book must outlive it.
  AuctionTerms(const Book& bids, const AuctionOptions& options);

  /// Markets maximise, so they multiply values by this.
  [[nodiscard]] double sign() const { return procures ? -1 : 1; }

  /// For a unit. In a procurement, 0 says that the good cannot be had elsewhere.
  [[nodiscard]] double reserve(int good) const {
    return book.stock.empty() ? reserve_ : book.stock[good].reserve.value_or(reserve_);
  }
  [[nodiscard]] bool must_buy(int good) const { return procures && reserve(good) == 0; }

  /// How many of these units are of use.
  [[nodiscard]] int useful(int good, std::int64_t units) const {
    return static_cast<int>(std::min<std::int64_t>(units, book.quantity(good)));
  }

  [[nodiscard]] bool limits_winners() const { return winners != CountRange(); }
  [[nodiscard]] bool limits_units() const { return !unit_limits_.empty(); }

  /// The most units that a bidder may win of a good, or with kAnyGood in all.
  [[nodiscard]] std::optional<int> unit_limit(int good) const;
  static constexpr int kAnyGood = -1;

  /// Whether there are goods enough for a bid, or a surplus is allowed.
  [[nodiscard]] bool fits_stock(const Bid& bid) const;
  /// That, and whether a bidder may win so many units.
  [[nodiscard]] bool admits(const Bid& bid) const;
  /// Whether it beats the reserves.
  [[nodiscard]] bool is_of_use(const Bid& bid) const;

  [[nodiscard]] WinningBid winning(std::size_t index) const {
    return {book.bids[index].bidder, index, book.bids[index].value};
  }
  [[nodiscard]] Bid bid_of(const WinningBid& won) const;

  /// Of all its units.
  [[nodiscard]] Total reserve_of(const Bid& bid) const;

  /// By good, for those in any of the bids.
  [[nodiscard]] std::map<int, std::int64_t> units_of(const WinningBids& bids) const;

  /// What they bring beyond leaving all to the reserves, to maximise.
  [[nodiscard]] Total gain_of(const WinningBids& bids) const;

  /// What is wrong with an allocation, such as "has bid '3' of 'Ada' twice".
  [[nodiscard]] std::optional<std::string> breach_by(const WinningBids& bids) const;

  /// The goods that a procurement cannot have enough of, whoever wins.
  [[nodiscard]] std::vector<int> scarce_goods() const;

  const Book& book;
  const bool procures;
  const bool allows_surplus;
  const CountRange winners;

 private:
  void require_table_terms(const AuctionOptions& options) const;
  [[nodiscard]] std::optional<std::string> clash_among(const WinningBids& bids) const;
  [[nodiscard]] std::optional<std::string> excess_of_bidder(const WinningBids& bids) const;

  double reserve_;
  std::map<int, int> unit_limits_;
};

}  // namespace coalix::detail
