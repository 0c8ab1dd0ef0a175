#include "model/book.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <ranges>
#include <string_view>
#include <utility>

#include "base/option_names.hpp"
#include "base/repeats.hpp"
#include "base/text.hpp"

namespace coalix {

using namespace detail;

std::optional<std::string> detail::tidy_bid(Bid& bid, int goods) {
  if (!bid.quantities.empty() && bid.quantities.size() != bid.goods.size()) {
    return fmt::format("it has {} quantities for {} goods", bid.quantities.size(),
                       bid.goods.size());
  }
  for (const int units : bid.quantities) {
    if (units >= 1 && units <= kMostUnits) continue;
    return fmt::format("a quantity is {}, but must be from 1 to {}", units, kMostUnits);
  }
  drop_repeats(bid.dummies);
  if (bid.bidder < 0) return fmt::format("there is no bidder {}; they count from 0", bid.bidder);
  if (!(std::abs(bid.value) <= kLargestValue)) {
    return fmt::format("its value is {}, but must be of a size up to {}", bid.value, kLargestValue);
  }
  for (const int good : bid.goods) {
    if (good >= 0 && good < goods) continue;
    return fmt::format("there is no good {}; the {} goods count from 0", good, goods);
  }
  if (const std::optional<int> twice = sort_goods(bid)) {
    return fmt::format("good {} is named twice; name it once, with its quantity", *twice);
  }
  return std::nullopt;
}

std::optional<int> detail::sort_goods(Bid& bid) {
  if (std::ranges::count(bid.quantities, 1) == std::ssize(bid.quantities)) bid.quantities = {};
  if (!bid.quantities.empty()) {
    std::vector<std::pair<int, int>> lots;
    for_each_good(bid, [&](int good, int units) { lots.emplace_back(good, units); });
    std::ranges::sort(lots);
    std::ranges::copy(lots | std::views::values, bid.quantities.begin());
  }
  std::ranges::sort(bid.goods);
  const auto twice = std::ranges::adjacent_find(bid.goods);
  return twice != bid.goods.end() ? std::optional(*twice) : std::nullopt;
}

bool Book::is_procurement(bool procure) const {
  if (sense_in_doubt && !procure) throw InputError(*sense_in_doubt);
  if (procure && procures == false) {
    throw InputError(fmt::format("the model sells goods; leave out {}", option_name("procure")));
  }
  return procures.value_or(procure);
}

void detail::require_auction_size(std::int64_t count, std::string_view things) {
  if (count >= 0 && count <= kMaxAuctionNames) return;
  throw InputError(
      fmt::format("an auction has 0 to {} {}, not {}", kMaxAuctionNames, things, count));
}

std::vector<std::string> detail::numbered(std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t i = 0; i < count; ++i) names[i] = std::to_string(i);
  return names;
}

Auction Auction::from_bids(int goods, std::vector<Bid> bids, Bids rule) {
  require_auction_size(goods, "goods");
  std::int64_t bidders = 0;
  for (std::size_t i = 0; i < bids.size(); ++i) {
    if (const auto fault = tidy_bid(bids[i], goods)) {
      throw InputError(fmt::format("bid {}: {}", i, *fault));
    }
    bidders = std::max(bidders, bids[i].bidder + std::int64_t{1});
  }
  require_auction_size(bidders, "bidders");
  return Book{numbered(goods), numbered(bidders), std::move(bids), rule}.wrap();
}

Auction Auction::with_goods(std::vector<Good> goods) const {
  if (goods.size() != book_->goods.size()) {
    throw InputError(fmt::format("the auction has {}, not {}",
                                 format_count(book_->goods.size(), "good"), goods.size()));
  }
  for (std::size_t i = 0; const auto& [quantity, reserve, restock] : goods) {
    const std::string name = quote(book_->goods[i++]);
    if (quantity < 0 || quantity > kMostUnits) {
      throw InputError(fmt::format("the quantity of {} must be from 0 to {}", name, kMostUnits));
    }
    if (reserve && (*reserve < 0 || !(*reserve <= kLargestValue))) {
      throw InputError(fmt::format("the reserve of {} must be from 0 to {}", name, kLargestValue));
    }
    if (restock < 0 || !(restock <= 1)) {
      throw InputError(fmt::format("the chance to restock {} must be from 0 to 1", name));
    }
  }
  Book book = *book_;
  book.stock = std::move(goods);
  return std::move(book).wrap();
}

const std::vector<std::string>& Auction::goods() const { return book_->goods; }

const std::vector<std::string>& Auction::bidders() const { return book_->bidders; }

}  // namespace coalix
