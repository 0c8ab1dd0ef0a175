// The part of an auction's check that needs only the claimed winners' bids.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "verify/checked_auction.hpp"

namespace coalix::reference {

/// Bids that can win together.
struct CheckedAllocation {
  /// In the claim's order.
  std::vector<Bid> bids;
  /// The bidder of each, and its index in a list or its mask in a table.
  std::set<std::pair<int, std::uint64_t>> keys;
  /// Each good's quantity, less what the bids are for.
  std::vector<std::int64_t> left;
  /// With the reserve of those units, and negated in a procurement.
  Wide value = 0;
  Wide magnitude = 0;
  /// How far off another's sum of the same terms may be before it is called wrong.
  Wide doubt = 0;
};

/// Turns a result's names into the auction's bids and goods. Each function throws Refuted.
class Registry {
 public:
  explicit Registry(const CheckedAuction& auction);

  /// Checks that each winner made that bid, that all can win at once, and their value.
  [[nodiscard]] CheckedAllocation check_winners(std::span<const ClaimedWinner> winners,
                                                std::optional<double> value) const;

  /// A bid's index in a list, or its mask in a table, and the bid.
  [[nodiscard]] std::pair<std::uint64_t, Bid> find(std::string_view bidder,
                                                   std::string_view id) const;

  /// Checks the units that a result lists by good: so many times each that is `left`, or none.
  void check_units(const std::optional<NamedAmounts>& claimed, std::string_view key, int times,
                   std::span<const std::int64_t> left) const;

  /// One for each good.
  [[nodiscard]] std::vector<double> prices(const NamedAmounts& prices) const;

 private:
  using IndexByName = boost::unordered_flat_map<std::string_view, int>;

  [[nodiscard]] int good(std::string_view name) const;
  [[nodiscard]] std::optional<std::pair<std::uint64_t, Bid>> find(int bidder,
                                                                  std::string_view id) const;
  [[nodiscard]] std::pair<std::uint64_t, Bid> identify(const ClaimedWinner& winner) const;

  void check_limits(const CheckedAllocation& allocation) const;
  void add_reserves(CheckedAllocation& allocation) const;

  const CheckedAuction& auction_;
  IndexByName goods_;
  IndexByName bidders_;
  boost::unordered_flat_map<std::pair<int, std::string_view>, std::uint64_t> bids_;
};

}  // namespace coalix::reference
