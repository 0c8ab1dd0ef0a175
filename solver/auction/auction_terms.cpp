#include "auction/auction_terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>
#include <set>

#include "base/option_names.hpp"
#include "base/text.hpp"

namespace coalix::detail {

AuctionTerms::AuctionTerms(const Book& bids, const AuctionOptions& options)
    : book(bids),
      procures(bids.is_procurement(options.procure)),
      allows_surplus(procures && !options.exact_demand),
      winners{options.min_winners.value_or(0), options.max_winners.value_or(CountRange().most)},
      reserve_(options.reserve) {
  if (!(reserve_ >= 0) || reserve_ > kLargestValue) {
    throw InputError(fmt::format("the reserve must be from 0 to {}", kLargestValue));
  }
  if (options.exact_demand && !procures) {
    throw InputError(
        fmt::format("{} goes with {}", option_name("exact_demand"), option_name("procure")));
  }
  if (winners.least < 0 || winners.most < winners.least) {
    throw InputError(fmt::format("{} must be from 0 to {}", option_name("min_winners"),
                                 option_name("max_winners")));
  }
  for (const auto& [most, good] : options.max_units) {
    if (most < 0 || (good && (*good < 0 || *good >= std::ssize(book.goods)))) {
      throw InputError(option_name("max_units") +
                       " takes 0 or more, of one of the auction's goods");
    }
    int& limit = unit_limits_.try_emplace(good.value_or(kAnyGood), most).first->second;
    limit = std::min(limit, most);
  }
  for (int good = 0; good < std::ssize(book.goods); ++good) {
    if (reserve(good) * book.quantity(good) <= kLargestValue) continue;
    throw InputError(fmt::format("the reserve for all units of {} is above {}; scale it down",
                                 quote(book.goods[good]), kLargestValue));
  }
  if (!book.tables.empty()) require_table_terms(options);
}

void AuctionTerms::require_table_terms(const AuctionOptions& options) const {
  const auto is_single = [](const Good& good) { return good.quantity == 1; };
  for (const auto& [is_given, what] :
       {std::pair{procures, option_name("procure")},
        {options.max_winners.has_value(), option_name("max_winners")},
        {options.min_winners.has_value(), option_name("min_winners")},
        {!unit_limits_.empty(), option_name("max_units")},
        {options.shortfalls, option_name("shortfalls")},
        {!std::ranges::all_of(book.stock, is_single), "a quantity other than 1"}}) {
    if (!is_given) continue;
    throw InputError(
        fmt::format("{} takes a list of bids, and these are complete valuations", what));
  }
}

std::optional<int> AuctionTerms::unit_limit(int good) const {
  const auto limit = unit_limits_.find(good);
  return limit != unit_limits_.end() ? std::optional(limit->second) : std::nullopt;
}

bool AuctionTerms::fits_stock(const Bid& bid) const {
  bool fits = true;
  for_each_good(bid, [&](int good, int units) { fits = fits && units <= book.quantity(good); });
  return fits || allows_surplus;
}

bool AuctionTerms::admits(const Bid& bid) const {
  if (unit_limits_.empty()) return fits_stock(bid);
  bool fits = fits_stock(bid);
  std::int64_t total = 0;
  for_each_good(bid, [&](int good, int units) {
    fits = fits && units <= unit_limit(good).value_or(units);
    total += units;
  });
  const std::optional<int> most = unit_limit(kAnyGood);
  return fits && (!most || total <= *most);
}

bool AuctionTerms::is_of_use(const Bid& bid) const {
  Total gain(bid.value);
  bool is_needed = false;
  for_each_good(bid, [&](int good, int units) {
    gain.add(reserve(good), -useful(good, units));
    is_needed = is_needed || (must_buy(good) && book.quantity(good) > 0);
  });
  return is_needed || sign() * gain.rounded() > 0;
}

Bid AuctionTerms::bid_of(const WinningBid& won) const {
  return book.tables.empty() ? book.bids[won.bid] : Bid{won.bidder, members_of(won.bid), won.value};
}

Total AuctionTerms::reserve_of(const Bid& bid) const {
  Total sum;
  for_each_good(bid, [&](int good, int units) { sum.add(reserve(good), units); });
  return sum;
}

std::map<int, std::int64_t> AuctionTerms::units_of(const WinningBids& bids) const {
  std::map<int, std::int64_t> sums;
  for (const WinningBid& won : bids) {
    for_each_good(bid_of(won), [&](int good, int units) { sums[good] += units; });
  }
  return sums;
}

Total AuctionTerms::gain_of(const WinningBids& bids) const {
  Total gain;
  for (const WinningBid& won : bids) gain.add(won.value, sign());
  for (const auto& [good, units] : units_of(bids)) {
    gain.add(reserve(good), -sign() * useful(good, units));
  }
  return gain;
}

/// Two bids that want something of which there is one.
std::optional<std::string> AuctionTerms::clash_among(const WinningBids& bids) const {
  std::map<std::pair<std::string_view, std::uint64_t>, const WinningBid*> holders;
  std::optional<std::string> clash;
  const auto spell = [&](const WinningBid& won) {
    return fmt::format("bid {} of {}", quote(book.id(won.bid)), quote(book.bidders[won.bidder]));
  };
  if (const auto twice = std::ranges::adjacent_find(
          bids, {}, [](const WinningBid& won) { return std::pair(won.bidder, won.bid); });
      twice != bids.end()) {
    return fmt::format("has {} twice", spell(*twice));
  }
  for (const WinningBid& won : bids) {
    const auto take = [&](std::string_view kind, std::uint64_t number, std::string_view name = {}) {
      const auto [holder, is_new] = holders.try_emplace({kind, number}, &won);
      if (is_new || clash) return;
      clash = fmt::format("has {} and {}, which share {}{}", spell(*holder->second), spell(won),
                          kind, name.empty() ? "" : quote(name));
    };
    const Bid bid = bid_of(won);
    for (const int good : bid.goods) {
      if (!allows_surplus && book.quantity(good) == 1) take("the good ", good, book.goods[good]);
    }
    if (book.rule == Bids::exclusive) take("a bidder who can win only one", won.bidder);
    for (const int dummy : bid.dummies) take("a dummy good", dummy);
  }
  return clash;
}

std::optional<std::string> AuctionTerms::excess_of_bidder(const WinningBids& bids) const {
  std::map<std::pair<int, int>, std::int64_t> held;
  for (const WinningBid& won : unit_limits_.empty() ? WinningBids() : bids) {
    for_each_good(bid_of(won), [&](int good, int units) {
      held[{won.bidder, good}] += units;
      held[{won.bidder, kAnyGood}] += units;
    });
  }
  for (const auto& [key, units] : held) {
    const std::optional<int> most = unit_limit(key.second);
    if (!most || units <= *most) continue;
    return fmt::format("gives {} more units than {} allows", quote(book.bidders[key.first]),
                       option_name("max_units"));
  }
  return std::nullopt;
}

std::optional<std::string> AuctionTerms::breach_by(const WinningBids& bids) const {
  if (std::optional<std::string> clash = clash_among(bids)) return clash;
  const std::map<int, std::int64_t> sums = units_of(bids);
  for (int good = 0; good < std::ssize(book.goods); ++good) {
    const auto sum = sums.find(good);
    const std::int64_t units = sum != sums.end() ? sum->second : 0;
    if (units > book.quantity(good) ? allows_surplus
                                    : units == book.quantity(good) || !must_buy(good)) {
      continue;
    }
    return fmt::format("has {} of {}, whose quantity is {}", format_count(units, "unit"),
                       quote(book.goods[good]), book.quantity(good));
  }
  std::set<int> bidders;
  for (const WinningBid& won : bids) bidders.insert(won.bidder);
  if (winners.holds(bidders.size())) return excess_of_bidder(bids);
  const bool are_few = std::ssize(bidders) < winners.least;
  return fmt::format("has {}, but {} is {}", format_count(bidders.size(), "winner"),
                     option_name(are_few ? "min_winners" : "max_winners"),
                     are_few ? winners.least : winners.most);
}

std::vector<int> AuctionTerms::scarce_goods() const {
  if (!procures) return {};
  std::map<std::pair<int, int>, std::int64_t> offers;
  for (const Bid& bid : book.bids) {
    if (!admits(bid)) continue;
    for_each_good(bid, [&](int good, std::int64_t units) {
      std::int64_t& own = offers[{good, bid.bidder}];
      own = book.rule == Bids::exclusive ? std::max(own, units) : own + units;
    });
  }
  std::vector<std::int64_t> offered(book.goods.size());
  for (const auto& [key, units] : offers) offered[key.first] += units;
  std::vector<int> scarce;
  for (int good = 0; good < std::ssize(offered); ++good) {
    if (must_buy(good) && offered[good] < book.quantity(good)) scarce.push_back(good);
  }
  return scarce;
}

}  // namespace coalix::detail
