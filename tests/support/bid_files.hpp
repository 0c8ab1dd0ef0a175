// Auctions as text that a test can compare.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <vector>

#include "io/read.hpp"
#include "model/book.hpp"
#include "support/files.hpp"

namespace coalix::test {

/// "Ada {a b} 5; Ben {} 2", with each bid's goods in the order of a dictionary.
inline std::string spell_bids(const Auction& auction) {
  const detail::Book& book = detail::Book::of(auction);
  std::vector<std::string> bids;
  for (const Bid& bid : book.bids) {
    std::vector<std::string> goods;
    goods.reserve(bid.goods.size());
    detail::for_each_good(bid, [&](int good, int units) {
      goods.push_back(book.goods.at(good) + (units > 1 ? fmt::format("*{}", units) : ""));
    });
    std::ranges::sort(goods);
    bids.push_back(
        fmt::format("{} {{{}}} {}", book.bidders.at(bid.bidder), fmt::join(goods, " "), bid.value));
  }
  return fmt::to_string(fmt::join(bids, "; "));
}

/// Reads a file with this name and these bytes.
inline detail::AuctionReading read_bids(const std::string& name, std::string_view bytes,
                                        const detail::ReadOptions& options = {}) {
  const Folder folder;
  folder.write(name, bytes);
  return detail::read_auction(folder.path() / name, options);
}

}  // namespace coalix::test
