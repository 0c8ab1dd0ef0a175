#include "verify/checked_allocation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/option_names.hpp"
#include "base/parse_whole.hpp"
#include "base/text.hpp"
#include "verify/judge.hpp"

namespace coalix::reference {
namespace {

using detail::quote;

std::string spell(const ClaimedWinner& winner) {
  return fmt::format("bid {} of {}", quote(winner.bid), quote(winner.bidder));
}

/// Hands out things of which there is one each.
class Counter {
 public:
  /// `what` says, if it comes to that, what two winners share.
  template <class Describe>
  void give(int thing, const ClaimedWinner& winner, Describe what) {
    const auto [holder, is_new] = holders_.emplace(thing, &winner);
    if (is_new) return;
    throw Refuted(fmt::format("{} and {} both win, but share {}", spell(*holder->second),
                              spell(winner), what()));
  }

 private:
  std::map<int, const ClaimedWinner*> holders_;
};

}  // namespace

Registry::Registry(const CheckedAuction& auction) : auction_(auction) {
  const detail::Book& book = auction.book;
  for (int i = 0; const std::string& name : book.goods) goods_.emplace(name, i++);
  for (int i = 0; const std::string& name : book.bidders) bidders_.emplace(name, i++);
  for (std::size_t i = 0; i < book.ids.size(); ++i) {
    bids_.emplace(std::pair<int, std::string_view>(book.bids[i].bidder, book.ids[i]), i);
  }
}

int Registry::good(std::string_view name) const {
  const auto found = goods_.find(name);
  if (found == goods_.end()) throw Refuted(fmt::format("the auction has no good {}", quote(name)));
  return found->second;
}

std::optional<std::pair<std::uint64_t, Bid>> Registry::find(int bidder, std::string_view id) const {
  const detail::Book& book = auction_.book;
  if (!book.ids.empty()) {
    const auto found = bids_.find(std::pair(bidder, id));
    if (found == bids_.end()) return std::nullopt;
    return std::pair(found->second, book.bids[found->second]);
  }
  const std::uint64_t number =
      detail::parse_whole<std::uint64_t>(id).value_or(detail::kNoCoalition);
  if (book.tables.empty()) {
    if (number >= book.bids.size() || book.bids[number].bidder != bidder) return std::nullopt;
    return std::pair(number, book.bids[number]);
  }
  if (number >= bit(auction_.goods())) return std::nullopt;
  const double value =
      auction_.checked(bidder, number, book.tables[bidder]->value(number, detail::Sense::maximize));
  if (value == kForbidden || (number == 0 && value == 0)) return std::nullopt;
  return std::pair(number, Bid{bidder, members_of(number), value});
}

std::pair<std::uint64_t, Bid> Registry::find(std::string_view bidder, std::string_view id) const {
  const auto known = bidders_.find(bidder);
  if (auto found = known != bidders_.end() ? find(known->second, id) : std::nullopt) return *found;
  throw Refuted(fmt::format("the auction has no bid {} of {}", quote(id), quote(bidder)));
}

std::pair<std::uint64_t, Bid> Registry::identify(const ClaimedWinner& winner) const {
  const std::pair<std::uint64_t, Bid> found = find(winner.bidder, winner.bid);
  const Bid& bid = found.second;
  std::vector<int> goods;
  goods.reserve(winner.goods.size());
  for (const std::string& name : winner.goods) goods.push_back(good(name));
  std::ranges::sort(goods);
  if (goods != bid.goods) {
    throw Refuted(fmt::format("{} is for other goods than it is given", spell(winner)));
  }
  std::map<int, double> claimed;
  for (const auto& [name, units] : winner.quantities.value_or(NamedAmounts())) {
    claimed[good(name)] = units;
  }
  detail::for_each_good(bid, [&](int own, int units) {
    if (claimed.try_emplace(own, 1).first->second == units && claimed.size() <= goods.size()) {
      return;
    }
    throw Refuted(fmt::format("{} is for other quantities than it is given", spell(winner)));
  });
  if (winner.value &&
      std::abs(*winner.value - bid.value) > auction_.rounding(std::abs(bid.value), 1)) {
    throw Refuted(
        fmt::format("{} has the value {}, not {}", spell(winner), bid.value, *winner.value));
  }
  return found;
}

void Registry::check_limits(const CheckedAllocation& allocation) const {
  const AuctionCheckOptions& rules = auction_.options;
  std::map<int, std::vector<std::int64_t>> held;
  for (const Bid& bid : allocation.bids) {
    std::vector<std::int64_t>& own =
        held.try_emplace(bid.bidder, rules.max_units.size()).first->second;
    detail::for_each_good(bid, [&](int good, int units) {
      for (std::size_t i = 0; i < own.size(); ++i) {
        own[i] += rules.max_units[i].good.value_or(good) == good ? units : 0;
        if (own[i] <= rules.max_units[i].most) continue;
        throw Refuted(fmt::format("{} wins more units than {} allows",
                                  quote(auction_.book.bidders[bid.bidder]),
                                  detail::option_name("max_units")));
      }
    });
  }
  const auto winners = static_cast<int>(held.size());
  if (winners < rules.min_winners.value_or(0) || winners > rules.max_winners.value_or(winners)) {
    throw Refuted(fmt::format("it has {}, which the rules do not allow",
                              detail::format_count(winners, "winner")));
  }
}

void Registry::add_reserves(CheckedAllocation& allocation) const {
  for (int good = 0; const std::int64_t left : allocation.left) {
    if (left < 0 ? !auction_.allows_surplus() : left > 0 && auction_.must_buy(good)) {
      const int quantity = auction_.book.quantity(good);
      throw Refuted(fmt::format("its winners have {} of {}, whose quantity is {}",
                                detail::format_count(quantity - left, "unit"),
                                quote(auction_.book.goods[good]), quantity));
    }
    const Wide kept = Wide{auction_.reserve(good++)} * std::max<std::int64_t>(0, left);
    allocation.value += kept * auction_.sign();
    allocation.magnitude += kept;
  }
}

void Registry::check_units(const std::optional<NamedAmounts>& claimed, std::string_view key,
                           int times, std::span<const std::int64_t> left) const {
  if (!claimed) return;
  std::vector<double> counts(left.size());
  for (const auto& [name, count] : *claimed) counts[good(name)] = count;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const auto units = static_cast<double>(std::max<std::int64_t>(0, times * left[i]));
    if (counts[i] == units) continue;
    throw Refuted(fmt::format("its {} has {} of {}, but the winners leave {}", key, counts[i],
                              quote(auction_.book.goods[i]), units));
  }
}

CheckedAllocation Registry::check_winners(std::span<const ClaimedWinner> winners,
                                          std::optional<double> value) const {
  CheckedAllocation allocation;
  for (int good = 0; good < auction_.goods(); ++good) {
    allocation.left.push_back(auction_.book.quantity(good));
  }
  Counter goods;
  Counter dummies;
  Counter bidders;
  for (const ClaimedWinner& winner : winners) {
    auto [key, bid] = identify(winner);
    if (!allocation.keys.emplace(bid.bidder, key).second) {
      throw Refuted(fmt::format("{} wins twice", spell(winner)));
    }
    detail::for_each_good(bid, [&](int good, int units) {
      allocation.left[good] -= units;
      if (auction_.allows_surplus() || auction_.book.quantity(good) != 1) return;
      goods.give(good, winner, [&] {
        const std::string hint = fmt::format("; if it was solved with {}, give that here too",
                                             detail::option_name("goods"));
        return "the good " + quote(auction_.book.goods[good]) +
               (auction_.book.stock.empty() ? hint : "");
      });
    });
    for (const int dummy : bid.dummies) {
      dummies.give(dummy, winner, [&] { return fmt::format("the dummy good {}", dummy); });
    }
    if (auction_.book.rule == Bids::exclusive) {
      bidders.give(bid.bidder, winner, [] {
        return fmt::format("a bidder; if it was solved with {}, give that here too",
                           detail::option_with("bids", "or"));
      });
    }
    allocation.value += bid.value * auction_.sign();
    allocation.magnitude += std::abs(bid.value);
    allocation.bids.push_back(std::move(bid));
  }
  const Wide of_bids = allocation.magnitude;
  check_limits(allocation);
  add_reserves(allocation);
  const auto has_whole_reserve = [&](int good) { return is_whole(auction_.reserve(good)); };
  const bool exact =
      allocation.magnitude < 0x1p53L &&
      std::ranges::all_of(std::views::iota(0, auction_.goods()), has_whole_reserve) &&
      std::ranges::all_of(allocation.bids, is_whole, &Bid::value);
  allocation.doubt =
      exact ? 0 : kBenefitOfDoubt * auction_.rounding(allocation.magnitude, winners.size());
  if (value && std::abs(*value * auction_.sign() - allocation.value) > allocation.doubt) {
    throw Refuted(
        fmt::format("it claims the value {}, but the winning bids{} add up to {}", *value,
                    allocation.magnitude > of_bids ? " and the reserve of what is left" : "",
                    static_cast<double>(allocation.value * auction_.sign())));
  }
  return allocation;
}

std::vector<double> Registry::prices(const NamedAmounts& prices) const {
  std::vector<double> by_good(auction_.goods());
  for (const auto& [name, price] : prices) by_good[good(name)] = price;
  if (prices.size() != by_good.size()) {
    throw Refuted(fmt::format("it has {} for {}", detail::format_count(prices.size(), "price"),
                              detail::format_count(by_good.size(), "good")));
  }
  return by_good;
}

}  // namespace coalix::reference
