#include "model/book.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <coalix/error.hpp>
#include <string_view>
#include <utility>

namespace coalix {
namespace {

using namespace detail;

/// Sorts the bid's goods and dummies, and says what is wrong with it, if anything is.
std::optional<std::string> tidy(Bid& bid, int goods) {
  std::ranges::sort(bid.goods);
  std::ranges::sort(bid.dummies);
  bid.dummies.erase(std::ranges::unique(bid.dummies).begin(), bid.dummies.end());
  if (bid.bidder < 0) return fmt::format("there is no bidder {}; they count from 0", bid.bidder);
  if (!(std::abs(bid.value) <= kLargestValue)) {
    return fmt::format("its value is {}, but must be of a size up to {}", bid.value, kLargestValue);
  }
  for (const int good : bid.goods) {
    if (good >= 0 && good < goods) continue;
    return fmt::format("there is no good {}; the {} goods count from 0", good, goods);
  }
  if (const auto twice = std::ranges::adjacent_find(bid.goods); twice != bid.goods.end()) {
    return fmt::format("good {} is named twice, but there is only one of each", *twice);
  }
  return std::nullopt;
}

}  // namespace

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
    if (const auto fault = tidy(bids[i], goods)) {
      throw InputError(fmt::format("bid {}: {}", i, *fault));
    }
    bidders = std::max(bidders, bids[i].bidder + std::int64_t{1});
  }
  require_auction_size(bidders, "bidders");
  return Book{numbered(goods), numbered(bidders), std::move(bids), rule}.wrap();
}

const std::vector<std::string>& Auction::goods() const { return book_->goods; }

const std::vector<std::string>& Auction::bidders() const { return book_->bidders; }

}  // namespace coalix
