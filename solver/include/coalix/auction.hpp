// Combinatorial auctions: who wins which bundle of goods, and what they pay.
#pragma once

#include <coalix/api.hpp>
#include <coalix/solve.hpp>
#include <coalix/tables.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace coalix {

namespace detail {

struct Book;

}  // namespace detail

struct Bid {
  /// Bidders and goods count from 0.
  int bidder = 0;
  /// In any order. There may be none.
  std::vector<int> goods;
  double value = 0;
  /// Labels of any kind. Of the bids that share one, at most one wins.
  std::vector<int> dummies = {};
  /// How many units it is for, of each of its goods. Without any, one of each.
  std::vector<int> quantities = {};
};

struct Good {
  /// The units that are for sale, or that a procurement needs: from 0 to a million.
  int quantity = 1;
  /// For a unit, in place of AuctionOptions::reserve.
  std::optional<double> reserve = {};
  /// For `sell` alone: the chance in one period that a unit comes back, if any is out.
  double restock = 0;
};

/// How many of her bids a bidder can win.
enum class Bids : std::uint8_t {
  exclusive,  ///< XOR: at most one.
  inclusive,  ///< OR: any number.
};

/// Goods, and what bidders offer for bundles of them. Auctions are immutable and cheap to copy.
class COALIX_API Auction {
 public:
  /// Throws InputError for a value that is not finite, and for a good that is out of range or named
  /// twice.
  static Auction from_bids(int goods, std::vector<Bid> bids, Bids rule = Bids::exclusive);

  /// The same bids, on so many units of each good and with these reserves. Throws InputError unless
  /// there is one for each good.
  [[nodiscard]] Auction with_goods(std::vector<Good> goods) const;

  /// Complete valuations: a table for each bidder, with her bid on every bundle. She wins at most
  /// one. Minus infinity is no bid, and neither is 0 on the empty bundle.
  static Auction from_tables(const Tables& valuations);

  /// Names, which are "0", "1" and so on unless a file gave others.
  [[nodiscard]] const std::vector<std::string>& goods() const;
  [[nodiscard]] const std::vector<std::string>& bidders() const;

 private:
  friend struct detail::Book;

  explicit Auction(std::shared_ptr<const detail::Book> book) : book_(std::move(book)) {}

  std::shared_ptr<const detail::Book> book_;
};

enum class Payments : std::uint8_t {
  none,
  vcg,   ///< Each bidder pays what her presence costs the others.
  core,  ///< The least revenue that no group would outbid, and of those the nearest to VCG.
  /// The same, with each squared distance from VCG divided by the reserve of the winner's goods.
  weighted_core,
};

/// The most units that any one bidder may win: of a good, or else in all.
struct UnitLimit {
  int most = 0;
  std::optional<int> good = {};
};

struct Winner {
  int bidder = 0;
  /// The bid's index in the list, or its bundle's mask in a table.
  std::uint64_t bid = 0;
  /// In increasing order.
  std::vector<int> goods = {};
  double value = 0;
  /// NaN without payments. What a bidder pays for several bids is spread over them.
  double payment = std::numeric_limits<double>::quiet_NaN();
  /// As in its Bid.
  std::vector<int> quantities = {};
};

struct Loser {
  int bidder = 0;
  std::uint64_t bid = 0;
  /// How much higher the bid had to be to tie, or how much lower the ask. NaN if no value would do.
  double shortfall = 0;
};

/// Those that Options has too mean the same.
struct AuctionOptions {
  Method method = Method::automatic;
  Device device = Device::automatic;
  int threads = 0;
  double time_limit = std::numeric_limits<double>::infinity();
  std::function<bool(const Progress&)> progress = {};
  std::optional<int> top = {};
  Payments payments = Payments::none;
  /// What a unit is worth to the seller if it stays unsold, or what it costs the buyer elsewhere.
  /// 0 is no reserve.
  double reserve = 0;
  double gap = 0;
  /// Bids to begin from, such as an earlier result's `winners`. Only `bidder` and `bid` count.
  std::vector<Winner> start = {};
  /// The bids are asks, and every good is bought at the least cost.
  bool procure = false;
  /// With `procure`: no surplus may be bought.
  bool exact_demand = false;
  /// On the number of bidders who win. The second goes with no payments.
  std::optional<int> max_winners = {};
  std::optional<int> min_winners = {};
  std::vector<UnitLimit> max_units = {};
  /// Whether to find the `losers`. Each takes one more solve.
  bool shortfalls = false;
  std::optional<std::filesystem::path> checkpoint = {};
  double checkpoint_every = 60;
};

struct Allocation {
  double value = 0;
  std::vector<Winner> winners;
};

struct AuctionResult {
  /// Only a procurement or `min_winners` can be `infeasible`.
  Status status = Status::optimal;
  /// The winning bids, plus the reserve for each unit that is unsold, or bought elsewhere. NaN if
  /// no allocation is known.
  double value = std::numeric_limits<double>::quiet_NaN();
  /// No allocation is better. Equal to `value` once that is proved, and NaN if unknown.
  double bound = std::numeric_limits<double>::quiet_NaN();
  /// One for each winning bid, ordered by bidder and then by bid.
  std::vector<Winner> winners;
  /// The sum of the payments. They are made only if the status is `optimal`, and are NaN otherwise.
  double revenue = std::numeric_limits<double>::quiet_NaN();
  /// With `top`: the best distinct sets of winning bids, as in a Result. They have no payments.
  std::vector<Allocation> alternatives;
  /// What found the allocation.
  Method method = Method::automatic;
  Device device = Device::automatic;
  Seconds seconds;
  /// Why the status is not `optimal`.
  std::string message;
  /// One for each good if pricing was done, and otherwise none. They are for a unit, and in a sale
  /// none is below the reserve. With each bidder's best surplus at these prices they give a bound.
  std::vector<double> prices;
  /// As in a Result.
  double gap = std::numeric_limits<double>::quiet_NaN();
  /// Units of each good. A sale has the first, and a procurement the other two.
  std::vector<std::int64_t> unsold;
  std::vector<std::int64_t> surplus;
  std::vector<std::int64_t> elsewhere;
  /// With `shortfalls`, once the allocation is proved: every other bid, in order.
  std::optional<std::vector<Loser>> losers;
  /// Such as why there are no payments.
  std::vector<std::string> notes;
};

/// Finds the bids with the best sum that can win together. Throws as `solve` does.
COALIX_API AuctionResult solve_auction(const Auction& auction, const AuctionOptions& options = {});

}  // namespace coalix
